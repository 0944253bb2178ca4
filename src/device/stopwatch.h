/* Where the time goes, by named stage. These cost nothing unless the stopwatch is on. */
#ifndef SIDEEYE_DEVICE_STOPWATCH_H
#define SIDEEYE_DEVICE_STOPWATCH_H

#include "device/device.h"

void stopwatch_start_lap(Device *device);

/* Waits for the queue, adds the lap to the total of `stage`, and starts the next lap. The onlooker is asked
 * here, even if the stopwatch is off. */
void stopwatch_lap(Device *device, const char *stage);

/* Zero for a stage that has not run. */
double stopwatch_total(const Device *device, const char *stage);

#endif
