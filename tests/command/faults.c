/* Preloaded into the command, this brings about the faults that variables of the environment ask for. */
#define _GNU_SOURCE // NOLINT: the name is the C library's own

#include <CL/cl.h>
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// NOLINTBEGIN: the C library and OpenCL chose these names
#define NEXT(function) (__extension__(__typeof__(&function)) dlsym(RTLD_NEXT, #function))

enum { DEVICES = 2, ROOM_BYTES = 4, PATIENCE_MS = 60000 };

static cl_command_queue queues[DEVICES];
static atomic_int queue_count, reads[DEVICES], renames, has_failed;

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

/* Otherwise a sound device might make every picture while the faulty one's thread waits for a core. */
static void wait_for_the_fault(void) {
    for (int waited_ms = 0; setting("GOOD_PICTURES") > 0 && !has_failed && waited_ms < PATIENCE_MS;
         waited_ms++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

/* It scribbles on the picture before it fails, with the code FAULT_CODE. */
cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                           void *data, cl_uint waits, const cl_event *list, cl_event *event) {
    int device = queue == queues[1];
    if (!is_faulty(device))
        wait_for_the_fault();
    if (!is_faulty(device) || reads[device]++ < setting("GOOD_PICTURES"))
        return NEXT(clEnqueueReadBuffer)(queue, buffer, blocks, offset, size, data, waits, list, event);
    memset(data, 0, size);
    has_failed = 1;
    return setting("FAULT_CODE");
}

/* The device has no room for a buffer of more than LARGEST_BUFFER bytes. */
cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *data, cl_int *code) {
    if (setting("LARGEST_BUFFER") < 0 || size <= (size_t)setting("LARGEST_BUFFER"))
        return NEXT(clCreateBuffer)(context, flags, size, data, code);
    *code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

static int is_in_file(void *address, const char *name) {
    Dl_info found;
    return name && dladdr(address, &found) && strstr(found.dli_fname, name);
}

/* Launches fail after GOOD_LAUNCHES, or if a library named FAILING_CALLER makes them. With LISTS_LAUNCHES,
 * their sizes are printed and they do not run. */
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                              const size_t *global, const size_t *local, cl_uint waits, const cl_event *list,
                              cl_event *event) {
    static atomic_int launches;
    if ((setting("GOOD_LAUNCHES") >= 0 && launches++ >= setting("GOOD_LAUNCHES")) ||
        is_in_file(__builtin_return_address(0), getenv("FAILING_CALLER")))
        return CL_OUT_OF_RESOURCES;
    if (!getenv("LISTS_LAUNCHES"))
        return NEXT(clEnqueueNDRangeKernel)(queue, kernel, axes, offset, global, local, waits, list, event);
    printf("%zu %zu\n", global[0] * global[1] * global[2], local[0] * local[1] * local[2]);
    return CL_SUCCESS;
}

/* Each file that the command makes under the folder FULL_FOLDER has room for a few bytes. */
ssize_t write(int file, const void *data, size_t size) {
    char link[32];
    char path[PATH_MAX] = "";
    const char *full = getenv("FULL_FOLDER");
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (!full || readlink(link, path, sizeof path - 1) < 0 || strncmp(path, full, strlen(full)) != 0)
        return NEXT(write)(file, data, size);
    if (lseek(file, 0, SEEK_CUR) == 0)
        return NEXT(write)(file, data, size < ROOM_BYTES ? size : ROOM_BYTES);
    errno = ENOSPC;
    return -1;
}

int rename(const char *from, const char *to) {
    int nth = strstr(to, ".png") || strstr(to, ".checkpoint") ? ++renames : 0;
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

/* Each output takes SECONDS_AN_OUTPUT by the command's own clock. No dlsym here: the address sanitizer reads
 * the clock within malloc, and the two locks could cross. */
int clock_gettime(clockid_t clock, struct timespec *now) {
    if (setting("SECONDS_AN_OUTPUT") < 0 || is_in_file(__builtin_return_address(0), ".so"))
        return (int)syscall(SYS_clock_gettime, clock, now);
    static atomic_int readings;
    *now = (struct timespec){.tv_sec = ++readings * setting("SECONDS_AN_OUTPUT")};
    return 0;
}
// NOLINTEND
