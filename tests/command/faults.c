/* Preloaded into the command, this brings about the faults that variables of the environment ask for. */
#define _GNU_SOURCE // NOLINT: the name is the C library's own

#include <CL/cl.h>
#include <ctype.h>
#include <dlfcn.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// NOLINTBEGIN: the C library and OpenCL chose these names
#define NEXT(function) (__extension__(__typeof__(&function)) dlsym(RTLD_NEXT, #function))

enum { DEVICES = 2 };

static cl_command_queue queues[DEVICES];
static atomic_int queue_count, reads[DEVICES], renames;

static int setting(const char *name) {
    return getenv(name) ? atoi(getenv(name)) : -1;
}

/* FAULTY_DEVICES has a bit for each device, in the order of opening. */
static int is_faulty(int device) {
    return device < DEVICES && setting("FAULTY_DEVICES") > 0 && (setting("FAULTY_DEVICES") >> device & 1);
}

/* Without GOOD_PICTURES, a faulty device does not even open. */
cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id id, cl_command_queue_properties flags,
                                      cl_int *code) {
    int device = queue_count++;
    if (is_faulty(device) && setting("GOOD_PICTURES") < 0) {
        *code = CL_OUT_OF_RESOURCES;
        return NULL;
    }
    return queues[device % DEVICES] = NEXT(clCreateCommandQueue)(context, id, flags, code);
}

/* It scribbles on the picture before it fails, with the code FAULT_CODE. */
cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                           void *data, cl_uint waits, const cl_event *list, cl_event *event) {
    int device = queue == queues[1];
    if (!is_faulty(device) || reads[device]++ < setting("GOOD_PICTURES"))
        return NEXT(clEnqueueReadBuffer)(queue, buffer, blocks, offset, size, data, waits, list, event);
    memset(data, 0, size);
    return setting("FAULT_CODE");
}

int rename(const char *from, const char *to) {
    int nth = strstr(to, ".png") ? ++renames : 0;
    if (nth == setting("KILLED_AT_OUTPUT"))
        raise(SIGKILL);
    if (nth == setting("SWEPT_AT_OUTPUT"))
        unlink(from);
    return NEXT(rename)(from, to);
}

/* As far as a hidden file's first letter goes. */
int access(const char *path, int mode) {
    char folded[PATH_MAX];
    snprintf(folded, sizeof folded, "%s", path);
    char *hidden = strstr(folded, "/.");
    if (hidden && getenv("IGNORES_CASE"))
        hidden[2] = (char)tolower(hidden[2]);
    return NEXT(access)(folded, mode);
}

/* Each output takes SECONDS_AN_OUTPUT by the command's own clock. */
int clock_gettime(clockid_t clock, struct timespec *now) {
    Dl_info caller;
    if (setting("SECONDS_AN_OUTPUT") < 0 || !dladdr(__builtin_return_address(0), &caller) ||
        strstr(caller.dli_fname, ".so"))
        return NEXT(clock_gettime)(clock, now);
    static atomic_int readings;
    *now = (struct timespec){.tv_sec = ++readings * setting("SECONDS_AN_OUTPUT")};
    return 0;
}
// NOLINTEND
