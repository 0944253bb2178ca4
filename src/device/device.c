#include "device/device.h"

#include "base/error.h"
#include "device/backlog.h"
#include "device/discovery.h"

#include <stdlib.h>

void device_fail(Device *device, SideeyeStatus status, const char *format, ...) {
    if (!device_ok(device))
        return;
    va_list arguments;
    va_start(arguments, format);
    error_set_v(&device->error, status, format, arguments);
    va_end(arguments);
}

bool device_check(Device *device, cl_int code, const char *action) {
    if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY)
        device_fail(device, SIDEEYE_ERROR_MEMORY, "%s is out of memory (%s)", device->info.name, action);
    else if (code != CL_SUCCESS)
        device_fail(device, SIDEEYE_ERROR_DEVICE, "%s gave OpenCL error %d (%s)", device->info.name, code,
                    action);
    return device_ok(device);
}

void *device_host_alloc(Device *device, size_t count, size_t size) {
    if (!device_ok(device))
        return NULL;
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        error_out_of_memory(&device->error);
    return memory;
}

void device_notice(const Device *device, const char *message) {
    if (device->settings.notice)
        device->settings.notice(device->settings.user, message);
}

void device_ask_onlooker(Device *device) {
    const Onlooker *onlooker = &device->onlooker;
    if (onlooker->goes_on && device_check(device, clFinish(device->queue), "a stage") &&
        !onlooker->goes_on(onlooker->user))
        device_fail(device, SIDEEYE_STOPPED, "the view was stopped");
}

SideeyeStatus device_finish(Device *device, SideeyeError *error) {
    if (device->queue)
        device_check(device, clFinish(device->queue), "running kernels");
    backlog_clear(device);
    SideeyeStatus status = device->error.status;
    if (status && error)
        *error = device->error;
    device->error.status = SIDEEYE_OK;
    return status;
}

static void choose_shape(Device *device) {
    enum { NARROW_LANES = 8, WIDE_LANES = 16 };
    SideeyeKernels shape = device->settings.kernels;
    cl_uint lanes = 1;
    clGetDeviceInfo(device->id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof lanes, &lanes, NULL);
    device->native_lanes = shape == SIDEEYE_KERNELS_WIDE     ? WIDE_LANES
                           : shape == SIDEEYE_KERNELS_NARROW ? NARROW_LANES
                                                             : (int)lanes;
    // A CPU driver without vectors, such as rusticl's, runs work-items abreast as a GPU does.
    bool is_like_gpu = device->info.is_gpu || lanes == 1;
    device->gpu_shape = shape == SIDEEYE_KERNELS_AUTO ? is_like_gpu : shape == SIDEEYE_KERNELS_GPU;
}

static void connect_device(Device *device) {
    cl_ulong max_buffer_bytes = 0;
    clGetDeviceInfo(device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof max_buffer_bytes, &max_buffer_bytes,
                    NULL);
    device->max_buffer_bytes = max_buffer_bytes;
    choose_shape(device);

    cl_int code = CL_SUCCESS;
    device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &code);
    if (!device_check(device, code, "creating a context"))
        return;
    device->queue = clCreateCommandQueue(device->context, device->id, 0, &code);
    device_check(device, code, "creating a queue");
}

SideeyeStatus device_open(const SideeyeSettings *settings, Device **device, SideeyeError *error) {
    *device = calloc(1, sizeof **device);
    if (!*device)
        return error_out_of_memory(error);
    (*device)->settings = *settings;
    SideeyeStatus status = discover_device(settings->device, &(*device)->id, &(*device)->info, error);
    if (!status) {
        connect_device(*device);
        status = device_finish(*device, error);
    }
    if (status)
        device_close(device);
    return status;
}

void device_close(Device **handle) {
    Device *device = *handle;
    if (!device)
        return;
    device_finish(device, NULL);
    for (int i = 0; i < device->kernel_count; i++)
        clReleaseKernel(device->kernels[i].handle);
    for (int i = 0; i < device->program_count; i++)
        clReleaseProgram(device->programs[i].handle);
    if (device->queue)
        clReleaseCommandQueue(device->queue);
    if (device->context)
        clReleaseContext(device->context);
    free(device);
    *handle = NULL;
}
