#include "nn/gemm.h"

#include "base/numbers.h"

#include <clblast_c.h>
#include <stdio.h>

typedef struct {
    const char *name;
    size_t value;
} Tuning;

/* CLBlast's defaults suit GPUs. These give a CPU whole vectors in registers, and no local memory. */
static const Tuning CPU_TILES[] = {
    {"GEMMK", 0}, {"KREG", 1}, {"KWG", 32}, {"KWI", 1}, {"MDIMA", 2}, {"MDIMC", 2}, {"MWG", 64}, {"NDIMB", 8},
    {"NDIMC", 8}, {"NWG", 64}, {"SA", 0},   {"SB", 0},  {"STRM", 0},  {"STRN", 0},  {"VWM", 16}, {"VWN", 1},
};

/* Small products take that kernel too, which saves compiling the one meant for them. */
static const Tuning CPU_ROUTINE[] = {{"XGEMM_MIN_INDIRECT_SIZE", 1}};

static void check(Device *device, CLBlastStatusCode code, const char *action) {
    device_check(device, (cl_int)code, action);
}

static void override(Device *device, const char *kernel, const Tuning *tunings, int count) {
    const char *names[COUNT_OF(CPU_TILES)];
    size_t values[COUNT_OF(CPU_TILES)];
    for (int i = 0; i < count; i++) {
        names[i] = tunings[i].name;
        values[i] = tunings[i].value;
    }
    check(device,
          CLBlastOverrideParameters(device->id, kernel, CLBlastPrecisionSingle, (size_t)count, names, values),
          "tuning CLBlast");
}

void gemm_prepare(Device *device) {
    char message[400];
    snprintf(message, sizeof message, "CLBlast is compiling its kernels for %s", device->info.name);
    device_notice(device, message);
    if (device->info.is_gpu)
        return;
    override(device, "Xgemm", CPU_TILES, COUNT_OF(CPU_TILES));
    override(device, "GemmRoutine", CPU_ROUTINE, COUNT_OF(CPU_ROUTINE));
}

void gemm_run(Device *device, Gemm gemm, Buffer *scratch) {
    size_t m = (size_t)gemm.m;
    size_t n = (size_t)gemm.n;
    size_t k = (size_t)gemm.k;
    size_t scratch_bytes = 0;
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
