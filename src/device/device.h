/* An OpenCL device with one in-order queue.
 *
 * Errors are sticky: after the first, every call on the device does nothing until device_finish reports it.
 * So a pipeline is written as plain steps and checked once.
 */
#ifndef SIDEEYE_DEVICE_DEVICE_H
#define SIDEEYE_DEVICE_DEVICE_H

#include "device/tuning.h"

#include <CL/cl.h>

enum { DEVICE_MAX_PROGRAMS = 16, DEVICE_MAX_KERNELS = 256, DEVICE_MAX_STAGES = 64, DEVICE_MAX_HELD = 64 };

typedef struct {
    char name[32];
    cl_program handle;
} Program;

typedef struct {
    const char *path;
    cl_kernel handle;
} Kernel;

typedef struct {
    bool on;
    double lap_started_s;
    int count;
    struct {
        char name[48];
        double seconds;
    } stages[DEVICE_MAX_STAGES];
} Stopwatch;

/* Commands that may still be running, and the host memory that they read. */
typedef struct {
    cl_event end;
    void *held[DEVICE_MAX_HELD];
    int held_count;
} QueuedStep;

/* Someone who may stop the work between its stages. */
typedef struct {
    bool (*goes_on)(void *user); /* NULL for nobody */
    void *user;
} Onlooker;

typedef struct {
    SideeyeSettings settings;
    SideeyeDeviceInfo info;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    bool gpu_shape;   /* kernels see it as GPU_SHAPE, 0 or 1 */
    int native_lanes; /* floats in a vector register; kernels see it as NATIVE_LANES */
    size_t max_buffer_bytes;
    bool spoils_new_buffers; /* with NaN, so that checks notice a kernel that uses what nothing wrote */
    Tuning tuning;
    size_t buffer_bytes, peak_buffer_bytes; /* of all buffers together */
    SideeyeError error;
    Program programs[DEVICE_MAX_PROGRAMS];
    Kernel kernels[DEVICE_MAX_KERNELS];
    int program_count, kernel_count;
    QueuedStep step, last_step;
    Stopwatch stopwatch;
    Onlooker onlooker;
    SideeyeWork work; /* convolutions add to it as they are queued */
} Device;

SideeyeStatus device_open(const SideeyeSettings *settings, Device **device, SideeyeError *error);
void device_close(Device **handle);

static inline bool device_ok(const Device *device) {
    return device->error.status == SIDEEYE_OK;
}

/* Records a failure, unless one is recorded already. */
__attribute__((format(printf, 3, 4))) void device_fail(Device *device, SideeyeStatus status,
                                                       const char *format, ...);

/* Records a failure if `code` is one. Returns device_ok. */
bool device_check(Device *device, cl_int code, const char *action);

/* Zeroed host memory, or NULL with a failure recorded. */
void *device_host_alloc(Device *device, size_t count, size_t size);

void device_notice(const Device *device, const char *message);

/* If there is an onlooker, waits for the queue and asks it. A refusal is recorded as SIDEEYE_STOPPED. */
void device_ask_onlooker(Device *device);

/* Waits for the queue, then reports and clears the recorded failure. */
SideeyeStatus device_finish(Device *device, SideeyeError *error);

#endif
