/* libsideeye: what a person takes in of a picture at one glance.
 *
 * Positions are pixels from the top left corner; the centre of the first pixel is (0.5, 0.5).
 * Functions that can fail return a status and, if `error` is not NULL, describe the failure there.
 * The library never prints or exits. A context and its models belong to one thread at a time;
 * separate contexts, and the image functions, may be used from separate threads.
 * Every `_close` and `_free` function accepts a handle that is already closed.
 */
#ifndef SIDEEYE_H
#define SIDEEYE_H

#ifdef __cplusplus
extern "C" {
#endif

#include "sideeye/context.h"
#include "sideeye/error.h"
#include "sideeye/eval.h"
#include "sideeye/image.h"
#include "sideeye/measure.h"
#include "sideeye/model.h"
#include "sideeye/regions.h"
#include "sideeye/training.h"
#include "sideeye/view.h"

#ifdef __cplusplus
}
#endif
#endif
