#ifndef SIDEEYE_REFERENCE_LOSS_CHECKS_H
#define SIDEEYE_REFERENCE_LOSS_CHECKS_H

#include "reference/check.h"

/* Of the loss between a window and its target. */
extern const KernelCheck loss_checks[];

#endif
