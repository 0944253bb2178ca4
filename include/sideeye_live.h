/* Live experiments: one picture, rendered at each new gaze. See docs/live.md. */
#ifndef SIDEEYE_LIVE_H
#define SIDEEYE_LIVE_H

#include "sideeye.h"

#ifdef __cplusplus
extern "C" {
#endif

/* After sideeye_model_set_picture: renders the most demanding fixations once. From then on, with the model
 * "fast", sideeye_model_render allocates and compiles nothing for `view` with any fixation or seed, and nor
 * does sideeye_model_set_picture for a picture of the same size. */
SIDEEYE_API SideeyeStatus sideeye_model_prepare(SideeyeModel *model, const SideeyeView *view,
                                                SideeyeError *error);

#ifdef __cplusplus
}
#endif
#endif
