/* The plain twin of cl/view/blur_acuity.cl. */
#ifndef SIDEEYE_REFERENCE_ACUITY_H
#define SIDEEYE_REFERENCE_ACUITY_H

#include "reference/field.h"

/* Returns a new field. */
Field reference_acuity(Device *device, Field window, const Ring *ring);

#endif
