/* The models, which make glances. Part of sideeye.h, which is the header to include. */
#ifndef SIDEEYE_PUBLIC_MODEL_H
#define SIDEEYE_PUBLIC_MODEL_H

#include "context.h"
#include "image.h"
#include "view.h"

typedef struct SideeyeModel SideeyeModel;

/* `name` is "fast" (or NULL), "fgn", "ttm", "blur", "disarray" (`fast` without its network) or a weights
 * file, whose architecture says whether it is `fast` or `fgn`. */
SIDEEYE_API SideeyeStatus sideeye_model_open(SideeyeContext *context, const char *name, SideeyeModel **model,
                                             SideeyeError *error);
SIDEEYE_API void sideeye_model_close(SideeyeModel **model);

/* "fast", "fgn", "ttm", "blur" or "disarray". */
SIDEEYE_API const char *sideeye_model_name(const SideeyeModel *model);

/* Writes the model's weights in float32, replacing the file whole. Fails for a model without any. */
SIDEEYE_API SideeyeStatus sideeye_model_save(const SideeyeModel *model, const char *path,
                                             SideeyeError *error);

/* Fails for a view that the model would refuse, whatever the picture. */
SIDEEYE_API SideeyeStatus sideeye_model_check_view(const SideeyeModel *model, const SideeyeView *view,
                                                   SideeyeError *error);

/* One line of JSON for SideeyeMetadata: version, model, hashes of its weights and kernels, and the view. */
SIDEEYE_API SideeyeStatus sideeye_describe_glance(SideeyeModel *model, const SideeyeView *view,
                                                  char text[SIDEEYE_DESCRIPTION_BYTES], SideeyeError *error);

/* Fills `glance`, which the caller allocates at the size of `picture`; the two may be one image.
 * The same picture and view give the same pixels on the same kind of device and driver. */
SIDEEYE_API SideeyeStatus sideeye_foveate(SideeyeModel *model, const SideeyeImage *picture,
                                          const SideeyeView *view, SideeyeImage *glance, SideeyeError *error);

/* sideeye_foveate in two parts, for many views of one picture. The model keeps a copy of the picture until
 * it is given another, by either function. */
SIDEEYE_API SideeyeStatus sideeye_model_set_picture(SideeyeModel *model, const SideeyeImage *picture,
                                                    SideeyeError *error);
SIDEEYE_API SideeyeStatus sideeye_model_render(SideeyeModel *model, const SideeyeView *view,
                                               SideeyeImage *glance, SideeyeError *error);

/* sideeye_model_render, which waits for the device after each stage and calls `goes_on`, unless that is NULL.
 * False ends it with SIDEEYE_STOPPED and leaves the glance as it was. The waits make it a little slower. */
SIDEEYE_API SideeyeStatus sideeye_model_render_while(SideeyeModel *model, const SideeyeView *view,
                                                     bool (*goes_on)(void *user), void *user,
                                                     SideeyeImage *glance, SideeyeError *error);

/* After sideeye_model_set_picture: renders the most demanding fixations once. From then on, with the model
 * "fast", sideeye_model_render allocates and compiles nothing for `view` with any fixation or seed, and nor
 * does sideeye_model_set_picture for a picture of the same size. See docs/live.md. */
SIDEEYE_API SideeyeStatus sideeye_model_prepare(SideeyeModel *model, const SideeyeView *view,
                                                SideeyeError *error);

/* ---- Synthesis: the model "ttm" ---- */

#define SIDEEYE_MAX_ITERATIONS 10000
#define SIDEEYE_MIN_POOLING_RATE 0.1
#define SIDEEYE_MAX_POOLING_RATE 2.0

typedef struct {
    int iterations;      /* each stage of a synthesis takes steps in proportion */
    double pooling_rate; /* a pooling window's radial length over its eccentricity */
    /* Called after every iteration, with the share of the picture's work that is done. False ends
     * sideeye_foveate with SIDEEYE_STOPPED and leaves the glance as it was. May be NULL. */
    bool (*progress)(void *user, double done);
    void *user;
} SideeyeSynthesis;

SIDEEYE_API SideeyeSynthesis sideeye_default_synthesis(void);

/* For every later picture. Fails for any other model. */
SIDEEYE_API SideeyeStatus sideeye_model_set_synthesis(SideeyeModel *model, const SideeyeSynthesis *synthesis,
                                                      SideeyeError *error);

#endif
