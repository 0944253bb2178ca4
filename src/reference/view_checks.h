#ifndef SIDEEYE_REFERENCE_VIEW_CHECKS_H
#define SIDEEYE_REFERENCE_VIEW_CHECKS_H

#include "reference/check.h"

/* Of the kernels that work on whole pictures, and of those that work on a ring's window. */
extern const KernelCheck picture_checks[], window_checks[];

/* Of cl/projection. */
extern const KernelCheck projection_checks[];

#endif
