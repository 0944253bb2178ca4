#include "device/program.h"

#include "base/embedded.h"
#include "base/random.h"
#include "device/cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILES = 64 };

typedef struct {
    const char *texts[MAX_FILES];
    cl_uint count;
    char options[160];
} Source;

static void add_folder(Source *source, const char *folder) {
    char prefix[64];
    size_t length = (size_t)snprintf(prefix, sizeof prefix, "cl/%s/", folder);
    for (const EmbeddedFile *file = embedded_kernels; file->path && source->count < MAX_FILES; file++)
        if (strncmp(file->path, prefix, length) == 0)
            source->texts[source->count++] = file->data;
}

static uint64_t hash_source(const Source *source) {
    uint64_t hash = hash_text(0, source->options);
    for (cl_uint i = 0; i < source->count; i++)
        hash = hash_text(hash, source->texts[i]);
    return hash;
}

static void fail_with_build_log(Device *device, cl_program program, const char *folder) {
    size_t size = 0;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = device_host_alloc(device, size + 1, 1);
    if (!log)
        return;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    device_fail(device, SIDEEYE_ERROR_DEVICE, "%s cannot compile the %s kernels: %s", device->info.name,
                folder, log);
    free(log);
}

static cl_program compile(Device *device, Source *source, const char *folder) {
    cl_int code = CL_SUCCESS;
    cl_program program =
        clCreateProgramWithSource(device->context, source->count, source->texts, NULL, &code);
    if (!device_check(device, code, "creating a program"))
        return NULL;
    if (clBuildProgram(program, 1, &device->id, source->options, NULL, NULL) == CL_SUCCESS)
        return program;
    fail_with_build_log(device, program, folder);
    clReleaseProgram(program);
    return NULL;
}

static cl_program load(Device *device, const Source *source, Bytes binary) {
    const uint8_t *data = binary.data;
    cl_program program =
        clCreateProgramWithBinary(device->context, 1, &device->id, &binary.size, &data, NULL, NULL);
    if (!program || clBuildProgram(program, 1, &device->id, source->options, NULL, NULL) == CL_SUCCESS)
        return program;
    clReleaseProgram(program);
    return NULL;
}

/* PoCL keeps a cache of its own, and compiles every kernel once more when asked for a binary. Its entry is
 * empty, and only records that the slow first build is done. */
static void store(Device *device, cl_program program, const char *entry) {
    Bytes binary = {0};
    if (strcmp(device->info.platform, "Portable Computing Language") != 0)
        clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof binary.size, &binary.size, NULL);
    binary.data = malloc(binary.size + 1);
    if (binary.data && (!binary.size || clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary.data,
                                                         &binary.data, NULL) == CL_SUCCESS))
        cache_write(device, entry, binary);
    free(binary.data);
}

static cl_program build(Device *device, const char *folder) {
    Source source = {0};
    add_folder(&source, "common");
    add_folder(&source, folder);
    snprintf(source.options, sizeof source.options,
             "-cl-std=CL1.2 -w -cl-mad-enable -cl-denorms-are-zero -DGPU_SHAPE=%d -DNATIVE_LANES=%d",
             device->gpu_shape, device->native_lanes);
    char entry[64];
    snprintf(entry, sizeof entry, "%s-%016llx", folder, (unsigned long long)hash_source(&source));

    Bytes binary;
    bool cached = cache_read(device, entry, &binary);
    bool has_binary = binary.size > 0;
    cl_program program = has_binary ? load(device, &source, binary) : NULL;
    free(binary.data);
    if (program)
        return program;
    bool first_time = !cached || has_binary;
    if (first_time) {
        char message[400];
        snprintf(message, sizeof message, "compiling the %s kernels for %s; later runs start at once", folder,
                 device->info.name);
        device_notice(device, message);
    }
    program = compile(device, &source, folder);
    if (program && first_time)
        store(device, program, entry);
    return program;
}

cl_program program_find(Device *device, const char *folder) {
    for (int i = 0; i < device->program_count; i++)
        if (strcmp(device->programs[i].name, folder) == 0)
            return device->programs[i].handle;
    if (device->program_count == DEVICE_MAX_PROGRAMS)
        device_fail(device, SIDEEYE_ERROR_LIMIT, "too many programs");
    cl_program handle = device_ok(device) ? build(device, folder) : NULL;
    if (handle) {
        Program *program = &device->programs[device->program_count++];
        snprintf(program->name, sizeof program->name, "%s", folder);
        program->handle = handle;
    }
    return handle;
}
