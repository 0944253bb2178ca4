#include "nn/gemm.h"

#include "device/backlog.h"

#include <clblast_c.h>
#include <stdio.h>
#include <string.h>

enum { USUAL_GPU_TILE = 64 };

/* CLBlast's defaults suit GPUs. These keep a CPU's sums in vector registers, and use no local memory. */
#define CPU_PARAMETERS(items, tile_m, tile_n)                                                                \
    {                                                                                                        \
        {"GEMMK", 0}, {"KREG", 1}, {"KWG", GEMM_DEPTH_MULTIPLE}, {"KWI", 1}, {"MDIMA", items},               \
            {"MDIMC", items}, {"MWG", tile_m}, {"NDIMB", 8}, {"NDIMC", 8}, {"NWG", tile_n}, {"SA", 0},       \
            {"SB", 0}, {"STRM", 0}, {"STRN", 0}, {"VWM", 16}, {                                              \
            "VWN", 1                                                                                         \
        }                                                                                                    \
    }

static const ClblastParameter WIDE_CPU[CLBLAST_GEMM_PARAMETERS] = CPU_PARAMETERS(2, 64, 64);
static const ClblastParameter NARROW_CPU[CLBLAST_GEMM_PARAMETERS] = CPU_PARAMETERS(1, 16, 32);

/* NULL if CLBlast's own are to be used. */
static const ClblastParameter *chosen_parameters(const Device *device) {
    if (device->tuning.clblast[0].name[0])
        return device->tuning.clblast;
    if (device->info.is_gpu)
        return NULL;
    return device->native_lanes >= 16 ? WIDE_CPU : NARROW_CPU;
}

static int parameter_or(const ClblastParameter *parameters, const char *name, int otherwise) {
    for (int i = 0; parameters && i < CLBLAST_GEMM_PARAMETERS; i++)
        if (strcmp(parameters[i].name, name) == 0 && parameters[i].value > 0)
            return parameters[i].value;
    return otherwise;
}

GemmTiles gemm_tiles(const Device *device) {
    const ClblastParameter *parameters = chosen_parameters(device);
    return (GemmTiles){parameter_or(parameters, "MWG", USUAL_GPU_TILE),
                       parameter_or(parameters, "NWG", USUAL_GPU_TILE),
                       parameter_or(parameters, "KWG", GEMM_DEPTH_MULTIPLE)};
}

static void check(Device *device, CLBlastStatusCode code, const char *action) {
    device_check(device, (cl_int)code, action);
}

static void override(Device *device, const char *kernel, size_t count, const char **names,
                     const size_t *values) {
    check(device, CLBlastOverrideParameters(device->id, kernel, CLBlastPrecisionSingle, count, names, values),
          "tuning CLBlast");
}

static void prepare(Device *device) {
    if (device->tuning.clblast_told || !device_ok(device))
        return;
    char message[400];
    snprintf(message, sizeof message, "CLBlast is compiling its kernels for %s", device->info.name);
    device_notice(device, message);
    const ClblastParameter *parameters = chosen_parameters(device);
    if (parameters) {
        const char *names[CLBLAST_GEMM_PARAMETERS];
        size_t values[CLBLAST_GEMM_PARAMETERS];
        for (int i = 0; i < CLBLAST_GEMM_PARAMETERS; i++) {
            names[i] = parameters[i].name;
            values[i] = (size_t)parameters[i].value;
        }
        override(device, "Xgemm", CLBLAST_GEMM_PARAMETERS, names, values);
    }
    // CLBlast judges a batch by one of its small products, and would give it the slow kernel meant for them.
    override(device, "GemmRoutine", 1, (const char *[]){"XGEMM_MIN_INDIRECT_SIZE"}, (size_t[]){1});
    device->tuning.clblast_told = device_ok(device);
}

void gemm_run(Device *device, Gemm gemm, Buffer *scratch) {
    size_t m = (size_t)gemm.m;
    size_t n = (size_t)gemm.n;
    size_t k = (size_t)gemm.k;
    size_t scratch_bytes = 0;
    prepare(device);
    if (device_ok(device))
        check(device,
              CLBlastSGemmTempBufferSize(CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeYes, m, n,
                                         k, gemm.a_offset, m, 0, n, 0, m, &device->queue, &scratch_bytes),
              "planning CLBlast's product");
    buffer_reserve(device, scratch, scratch_bytes);
    if (device_ok(device))
        check(device,
              CLBlastSgemmWithTempBuffer(CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeYes, m, n,
                                         k, 1, gemm.a->memory, gemm.a_offset, m, gemm.b->memory, 0, n,
                                         gemm.accumulate ? 1 : 0, gemm.c->memory, 0, m, &device->queue, NULL,
                                         scratch->memory),
              "CLBlast's product");
}

void gemm_run_batch(Device *device, Gemm gemm, int count) {
    size_t m = (size_t)gemm.m;
    size_t n = (size_t)gemm.n;
    size_t k = (size_t)gemm.k;
    prepare(device);
    if (device_ok(device))
        check(device,
              CLBlastSgemmStridedBatched(CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeYes, m, n,
                                         k, 1, gemm.a->memory, 0, m, m * k, gemm.b->memory, 0, n, n * k,
                                         gemm.accumulate ? 1 : 0, gemm.c->memory, 0, m, m * n, (size_t)count,
                                         &device->queue, NULL),
              "CLBlast's products");
    // With a wrong guess at its tiles, each queued batch would hold padded copies of its own.
    if (count > 1 && !chosen_parameters(device))
        backlog_end_step(device);
}
