#ifndef SIDEEYE_CL_CONTROL_H
#define SIDEEYE_CL_CONTROL_H

/* A modulation enlarges its control by two: along each axis, a fine position takes this share from the
 * farther of the two coarse positions around it. */
#define CONTROL_FAR_SHARE 0.25f

#endif
