/* Device memory that only grows, so that a second picture of the same size allocates nothing. */
#ifndef SIDEEYE_DEVICE_BUFFER_H
#define SIDEEYE_DEVICE_BUFFER_H

#include "device/device.h"

/* All zeros is a valid, empty buffer. */
typedef struct {
    cl_mem memory;
    size_t capacity;
    Device *owner; /* which counts its bytes, and must outlive it */
} Buffer;

/* Makes room for `bytes`. The contents are lost if the buffer has to grow. */
void buffer_reserve(Device *device, Buffer *buffer, size_t bytes);
void buffer_release(Buffer *buffer);

/* These three reserve the bytes that they fill. The first waits for the queue. */
void buffer_write(Device *device, Buffer *buffer, const void *data, size_t bytes);
void buffer_zero(Device *device, Buffer *buffer, size_t bytes);
void buffer_copy(Device *device, Buffer *to, const Buffer *from, size_t bytes);

/* As buffer_write, but without waiting. It frees `data` once the device has read it, or on a failure. */
void buffer_hand_over(Device *device, Buffer *buffer, void *data, size_t bytes);

/* Moves `bytes` from `offset` to the start of the same buffer. The two ranges may overlap. */
void buffer_move_to_start(Device *device, Buffer *buffer, size_t offset, size_t bytes);

/* Waits for the queue. After a failure `data` is left as it was. */
void buffer_read(Device *device, const Buffer *buffer, void *data, size_t bytes);

#endif
