#include "nn/gemm.h"

#include "base/numbers.h"

#include <clblast_c.h>
#include <stdio.h>

typedef struct {
    const char *name;
    size_t value;
} Tuning;

enum { MAX_TUNINGS = 16 };

static void check(Device *device, CLBlastStatusCode code, const char *action) {
    device_check(device, (cl_int)code, action);
}

static void override(Device *device, const char *kernel, const Tuning *tunings, int count) {
    const char *names[MAX_TUNINGS];
    size_t values[MAX_TUNINGS];
    for (int i = 0; i < count; i++) {
        names[i] = tunings[i].name;
        values[i] = tunings[i].value;
    }
    check(device,
          CLBlastOverrideParameters(device->id, kernel, CLBlastPrecisionSingle, (size_t)count, names, values),
          "tuning CLBlast");
}

/* CLBlast's defaults suit GPUs. These keep a CPU's sums in vector registers, and use no local memory. */
static void tune_for_cpu(Device *device) {
    bool wide = device->native_lanes >= 16;
    size_t items = wide ? 2 : 1;
    size_t tile_m = wide ? 64 : 16;
    size_t tile_n = wide ? 64 : 32;
    const Tuning tiles[MAX_TUNINGS] = {
        {"GEMMK", 0},    {"KREG", 1},      {"KWG", GEMM_DEPTH_MULTIPLE},
        {"KWI", 1},      {"MDIMA", items}, {"MDIMC", items},
        {"MWG", tile_m}, {"NDIMB", 8},     {"NDIMC", 8},
        {"NWG", tile_n}, {"SA", 0},        {"SB", 0},
        {"STRM", 0},     {"STRN", 0},      {"VWM", 16},
        {"VWN", 1},
    };
    override(device, "Xgemm", tiles, COUNT_OF(tiles));
    // Small products take that kernel too, which saves compiling the one meant for them.
    override(device, "GemmRoutine", &(Tuning){"XGEMM_MIN_INDIRECT_SIZE", 1}, 1);
}

void gemm_prepare(Device *device) {
    char message[400];
    snprintf(message, sizeof message, "CLBlast is compiling its kernels for %s", device->info.name);
    device_notice(device, message);
    if (!device->info.is_gpu)
        tune_for_cpu(device);
}

void gemm_run(Device *device, Gemm gemm, Buffer *scratch) {
    size_t m = (size_t)gemm.m;
    size_t n = (size_t)gemm.n;
    size_t k = (size_t)gemm.k;
    size_t scratch_bytes = 0;
    device->work.executed += (double)m * (double)n * (double)k;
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
