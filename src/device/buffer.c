#include "device/buffer.h"

#include "device/backlog.h"

#include <stdlib.h>

void buffer_release(Buffer *buffer) {
    if (buffer->memory) {
        clReleaseMemObject(buffer->memory);
        buffer->owner->buffer_bytes -= buffer->capacity;
    }
    *buffer = (Buffer){0};
}

static void fill(Device *device, const Buffer *buffer, cl_uint pattern, size_t bytes) {
    size_t pattern_bytes = bytes % sizeof pattern ? 1 : sizeof pattern;
    if (device_ok(device) && bytes)
        device_check(device,
                     clEnqueueFillBuffer(device->queue, buffer->memory, &pattern, pattern_bytes, 0, bytes, 0,
                                         NULL, NULL),
                     "clearing a buffer");
}

void buffer_reserve(Device *device, Buffer *buffer, size_t bytes) {
    if (!device_ok(device) || bytes <= buffer->capacity)
        return;
    if (bytes > device->max_buffer_bytes) {
        device_fail(device, SIDEEYE_ERROR_MEMORY, "%s allows buffers of %zu MB, and this needs one of %zu MB",
                    device->info.name, device->max_buffer_bytes >> 20, bytes >> 20);
        return;
    }
    buffer_release(buffer);
    cl_int code = CL_SUCCESS;
    cl_mem memory = clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    if (!device_check(device, code, "allocating a buffer"))
        return;
    *buffer = (Buffer){memory, bytes, device};
    device->buffer_bytes += bytes;
    if (device->buffer_bytes > device->peak_buffer_bytes)
        device->peak_buffer_bytes = device->buffer_bytes;
    if (device->spoils_new_buffers)
        fill(device, buffer, CL_UINT_MAX, bytes);
}

static void upload(Device *device, Buffer *buffer, const void *data, size_t bytes, bool waits) {
    buffer_reserve(device, buffer, bytes);
    if (device_ok(device) && bytes)
        device_check(
            device, clEnqueueWriteBuffer(device->queue, buffer->memory, waits, 0, bytes, data, 0, NULL, NULL),
            "uploading");
}

void buffer_write(Device *device, Buffer *buffer, const void *data, size_t bytes) {
    upload(device, buffer, data, bytes, true);
}

void buffer_hand_over(Device *device, Buffer *buffer, void *data, size_t bytes) {
    bool is_held = backlog_hold(device, data);
    upload(device, buffer, data, bytes, !is_held);
    if (!is_held)
        free(data);
}

void buffer_zero(Device *device, Buffer *buffer, size_t bytes) {
    buffer_reserve(device, buffer, bytes);
    fill(device, buffer, 0, bytes);
}

void buffer_copy(Device *device, Buffer *to, const Buffer *from, size_t bytes) {
    buffer_reserve(device, to, bytes);
    if (device_ok(device) && bytes)
        device_check(device,
                     clEnqueueCopyBuffer(device->queue, from->memory, to->memory, 0, 0, bytes, 0, NULL, NULL),
                     "copying a buffer");
}

void buffer_move_to_start(Device *device, Buffer *buffer, size_t offset, size_t bytes) {
    for (size_t done = 0; offset && done < bytes && device_ok(device); done += offset)
        device_check(device,
                     clEnqueueCopyBuffer(device->queue, buffer->memory, buffer->memory, offset + done, done,
                                         bytes - done < offset ? bytes - done : offset, 0, NULL, NULL),
                     "moving within a buffer");
}

void buffer_read(Device *device, const Buffer *buffer, void *data, size_t bytes) {
    if (device_ok(device) && bytes &&
        device_check(
            device,
            clEnqueueReadBuffer(device->queue, buffer->memory, CL_TRUE, 0, bytes, data, 0, NULL, NULL),
            "downloading"))
        backlog_clear(device);
}
