/* The pictures and the model that a request names. */
#ifndef SIDEEYE_WEB_SUBJECT_H
#define SIDEEYE_WEB_SUBJECT_H

#include "tool/scene.h"
#include "web/routes.h"

typedef struct {
    const Exchange *exchange;
    const NamedModel *model;
    Upload *uploads[MAX_STUDY_PICTURES]; /* borrowed as the query is parsed */
    int count, capacity;
    bool has_unknown;
} Subject;

/* Parses the query: "picture", from once to `capacity` times, "model", and the options of `tables`. Returns
 * false after sending a refusal, with its outcome in `handled`. Otherwise the caller closes the subject. */
bool subject_open(Subject *subject, const Exchange *exchange, int capacity, const Option *const *tables,
                  Handled *handled);
void subject_close(Subject *subject, bool and_remove);

/* The scene borrows the upload's pixels. */
SideeyeStatus subject_scene(const Upload *upload, const Viewing *viewing, Scene *scene, SideeyeError *error);

#endif
