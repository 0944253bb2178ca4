/* Checks of the kernels that only the model `ttm` uses. */
#ifndef SIDEEYE_REFERENCE_TTM_CHECKS_H
#define SIDEEYE_REFERENCE_TTM_CHECKS_H

#include "reference/check.h"

extern const KernelCheck palette_checks[], synthesis_checks[];

#endif
