#include "device/discovery.h"

#include "base/error.h"
#include "base/numbers.h"

#include <pthread.h>
#include <string.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

typedef struct {
    cl_device_id ids[MAX_DEVICES];
    int count, best;
} DeviceList;

static cl_ulong device_number(cl_device_id id, cl_device_info what, size_t size) {
    union {
        cl_uint narrow;
        cl_ulong wide;
    } value = {.wide = 0};
    clGetDeviceInfo(id, what, size, &value, NULL);
    return size == sizeof value.narrow ? value.narrow : value.wide;
}

static bool is_gpu(cl_device_id id) {
    return device_number(id, CL_DEVICE_TYPE, sizeof(cl_device_type)) & CL_DEVICE_TYPE_GPU;
}

/* Any GPU beats a CPU, and a card beats an integrated GPU, which may count more but far smaller units. */
static double merit(cl_device_id id) {
    bool is_card = is_gpu(id) && !device_number(id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof(cl_bool));
    double megahertz = (double)device_number(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint)) *
                       (double)device_number(id, CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof(cl_uint));
    return 1e12 * (is_gpu(id) + is_card) + megahertz;
}

static void add_devices(cl_platform_id platform, DeviceList *list) {
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) != CL_SUCCESS)
        return;
    for (int i = 0; i < min_int((int)count, MAX_DEVICES) && list->count < MAX_DEVICES; i++) {
        if (!device_number(ids[i], CL_DEVICE_AVAILABLE, sizeof(cl_bool)) ||
            !device_number(ids[i], CL_DEVICE_COMPILER_AVAILABLE, sizeof(cl_bool)))
            continue;
        if (list->count && merit(ids[i]) > merit(list->ids[list->best]))
            list->best = list->count;
        list->ids[list->count++] = ids[i];
    }
}

static SideeyeStatus find_devices(DeviceList *list, SideeyeError *error) {
    // Drivers start up in the first of these calls, and not all of them guard against a second thread.
    static pthread_mutex_t start_up = PTHREAD_MUTEX_INITIALIZER;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    *list = (DeviceList){0};
    pthread_mutex_lock(&start_up);
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) == CL_SUCCESS)
        for (int i = 0; i < min_int((int)count, MAX_PLATFORMS); i++)
            add_devices(platforms[i], list);
    pthread_mutex_unlock(&start_up);
    if (list->count)
        return SIDEEYE_OK;
    return error_set(
        error, SIDEEYE_ERROR_DEVICE,
        "no OpenCL device: install your GPU's OpenCL driver (nvidia-opencl-icd, "
        "mesa-opencl-icd or intel-opencl-icd), or for the CPU: sudo apt install pocl-opencl-icd");
}

static void describe(const DeviceList *list, int index, SideeyeDeviceInfo *info) {
    cl_device_id id = list->ids[index];
    cl_platform_id platform = NULL;
    memset(info, 0, sizeof *info);
    clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof info->platform - 1, info->platform, NULL);
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof info->name - 1, info->name, NULL);
    clGetDeviceInfo(id, CL_DRIVER_VERSION, sizeof info->driver - 1, info->driver, NULL);
    info->is_gpu = is_gpu(id);
    info->is_default = index == list->best;
    info->compute_units = (int)device_number(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint));
    info->memory_bytes = device_number(id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong));
}

SideeyeStatus sideeye_list_devices(SideeyeDeviceInfo *devices, int capacity, int *count,
                                   SideeyeError *error) {
    DeviceList list;
    SideeyeStatus status = find_devices(&list, error);
    *count = min_int(list.count, capacity);
    for (int i = 0; i < *count; i++)
        describe(&list, i, &devices[i]);
    return status;
}

SideeyeStatus discover_device(int index, cl_device_id *id, SideeyeDeviceInfo *info, SideeyeError *error) {
    DeviceList list;
    SideeyeStatus status = find_devices(&list, error);
    if (status)
        return status;
    if (index == SIDEEYE_DEFAULT_DEVICE)
        index = list.best;
    if (index < 0 || index >= list.count)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "there is no device %d: the last is device %d", index,
                         list.count - 1);
    *id = list.ids[index];
    describe(&list, index, info);
    return SIDEEYE_OK;
}
