/* What is done to every picture. */
#ifndef SIDEEYE_CLI_RECIPE_H
#define SIDEEYE_CLI_RECIPE_H

#include "cli/scene.h"

enum { MAX_SEEDS = 64 };

typedef struct {
    SideeyeSettings settings;
    const char *model;
    SideeyeSynthesis synthesis; /* for ttm */
    Viewing viewing;
    int seeds; /* more than one make a contact sheet */
    bool marks;
} Recipe;

bool recipe_synthesises(const Recipe *recipe);

/* Turns the scene's image into its output, and gives the comment for its metadata. The caller frees that. */
SideeyeStatus recipe_apply(const Recipe *recipe, SideeyeModel *model, Scene *scene, char **comment,
                           SideeyeError *error);

#endif
