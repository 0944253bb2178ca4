/* How much shape and position survive from a picture, in a ring around the fixation. It shares no code with
 * the models, nor with their statistics. */
#ifndef SIDEEYE_EVAL_SURVIVAL_H
#define SIDEEYE_EVAL_SURVIVAL_H

#include "device/device.h"

/* Sets the shape and both positions of each candidate's comparison. Failures are recorded on the device. */
void survival_measure(Device *device, const SideeyeImage *picture, const SideeyeView *view, double ring_px,
                      const SideeyeImage *candidates, int count, SideeyeComparison *comparisons);

#endif
