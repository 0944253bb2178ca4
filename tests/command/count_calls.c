/* Preloaded into a program, this counts its allocations and compilations. After each of the program's calls
 * to prepare or render, it prints those since the last on standard error. */
#define _GNU_SOURCE // NOLINT: the name is the C library's own

#include "sideeye.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN: the C library and OpenCL chose these names
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

#define NEXT(function) (__extension__(__typeof__(&function)) dlsym(RTLD_NEXT, #function))
#define CALLED_BY_LIBRARY() is_in_library(__builtin_return_address(0))

/* A driver that compiles a kernel at its first launch, as PoCL does, loads the result with dlopen. */
static atomic_int allocations, buffers, programs, kernels, loads;

static bool is_in_library(void *address) {
    Dl_info info;
    return dladdr(address, &info) && strstr(info.dli_fname, "libsideeye");
}

void *malloc(size_t size) {
    allocations += CALLED_BY_LIBRARY();
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    allocations += CALLED_BY_LIBRARY();
    return __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size) {
    allocations += CALLED_BY_LIBRARY();
    return __libc_realloc(memory, size);
}

void *dlopen(const char *path, int flags) {
    loads += !NEXT(dlopen)(path, flags | RTLD_NOLOAD); // PoCL opens a loaded kernel again for a wider grid
    return NEXT(dlopen)(path, flags);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *data, cl_int *code) {
    buffers++;
    return NEXT(clCreateBuffer)(context, flags, size, data, code);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      void (*notify)(cl_program, void *), void *user) {
    programs++;
    return NEXT(clBuildProgram)(program, count, devices, options, notify, user);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *code) {
    kernels++;
    return NEXT(clCreateKernel)(program, name, code);
}
// NOLINTEND

static void print_counts(const char *call) {
    fprintf(stderr, "counted %s %d %d %d %d %d\n", call, atomic_exchange(&allocations, 0),
            atomic_exchange(&buffers, 0), atomic_exchange(&programs, 0), atomic_exchange(&kernels, 0),
            atomic_exchange(&loads, 0));
}

SideeyeStatus sideeye_model_prepare(SideeyeModel *model, const SideeyeView *view, SideeyeError *error) {
    SideeyeStatus status = NEXT(sideeye_model_prepare)(model, view, error);
    print_counts("prepare");
    return status;
}

SideeyeStatus sideeye_model_render(SideeyeModel *model, const SideeyeView *view, SideeyeImage *glance,
                                   SideeyeError *error) {
    SideeyeStatus status = NEXT(sideeye_model_render)(model, view, glance, error);
    if (!CALLED_BY_LIBRARY())
        print_counts("render");
    return status;
}
