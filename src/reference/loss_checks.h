#ifndef SIDEEYE_REFERENCE_LOSS_CHECKS_H
#define SIDEEYE_REFERENCE_LOSS_CHECKS_H

#include "reference/check.h"

/* Of the kernels that only training on pairs uses. */
extern const KernelCheck loss_checks[];

#endif
