/* What is done to every picture. */
#ifndef SIDEEYE_CLI_RENDER_RECIPE_H
#define SIDEEYE_CLI_RENDER_RECIPE_H

#include "tool/scene.h"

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

/* All that an output takes from its file: the pixels, their size, and the dots per inch. */
uint64_t scene_hash(const Scene *scene);

/* The comment for an output's metadata, which the caller frees. It names all that decides the output but the
 * device. `input` is the scene's hash. */
SideeyeStatus recipe_record(const Recipe *recipe, SideeyeModel *model, const Scene *scene, uint64_t input,
                            char **record, SideeyeError *error);

Size recipe_output_size(const Recipe *recipe, const Scene *scene);

/* The caller frees `output`. A failure leaves it empty, and the scene fit for another try. */
SideeyeStatus recipe_render(const Recipe *recipe, SideeyeModel *model, const Scene *scene,
                            SideeyeImage *output, SideeyeError *error);

#endif
