/* Tunings in words. Each function adds to the text that is there, as far as it has room. */
#ifndef SIDEEYE_TUNE_DESCRIBE_H
#define SIDEEYE_TUNE_DESCRIBE_H

#include "device/device.h"

/* The parameters that are not the default ones. */
void describe_parameters(const Tuning *tuning, char text[SIDEEYE_TUNING_BYTES]);

/* The back end of each class of layer, whether it was tuned, and the parameters. */
void describe_tuning(const Device *device, char text[SIDEEYE_TUNING_BYTES]);

#endif
