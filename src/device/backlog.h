/* Lets the host run ahead of the device without waiting for it, but not without limit. */
#ifndef SIDEEYE_DEVICE_BACKLOG_H
#define SIDEEYE_DEVICE_BACKLOG_H

#include "device/device.h"

/* Ends a step of a long job, and waits for the step before it. So the device never runs dry. */
void backlog_end_step(Device *device);

/* Takes over host memory that a queued command will read, unless there is no room to note it. */
bool backlog_hold(Device *device, void *memory);

/* For when the queue is known to be empty. */
void backlog_clear(Device *device);

#endif
