#include "bench/bench.h"
#include "bench/names.h"

#include <jansson.h>
#include <sys/utsname.h>

static const char *const phase_names[PHASES] = {"read", "compute", "write", "total"};

static bool has_paper_size(const BenchResult *result) {
    return result->bench.width == PAPER_SIDE_PX && result->bench.height == PAPER_SIDE_PX;
}

static double ratio_to_paper(const BenchResult *result) {
    return PAPER_SECONDS / result->warm_seconds[PHASE_TOTAL].median;
}

static double flops_of(const BenchResult *result, double multiply_adds) {
    return 2 * multiply_adds / result->warm_seconds[PHASE_COMPUTE].median;
}

static double share_of_peak(const BenchResult *result) {
    return flops_of(result, result->work.executed) / result->peak_flops;
}

static void print_setup(const BenchResult *result, FILE *stream) {
    const Bench *bench = &result->bench;
    fprintf(stream, "sideeye-cl %s, commit %s\n", sideeye_version(), source_commit);
    print_device(&result->device, stream);
    fprintf(stream, "model %s, gemm %s, kernels %s\n", bench->model, gemm_name(bench->settings.gemm),
            kernels_name(bench->settings.kernels));
    fprintf(stream, "%s\n", result->tuning);
    fprintf(stream, "%s at %dx%d, JPEG to JPEG\n", bench->picture ? bench->picture : "a generated picture",
            bench->width, bench->height);
}

static void print_times(const BenchResult *result, FILE *stream) {
    fprintf(stream, "\nWarm runs: %-9d %10s %10s %10s %10s %10s\n", result->bench.runs, "median ms", "p95 ms",
            "min ms", "max ms", "s.d. ms");
    for (int phase = 0; phase < PHASES; phase++) {
        Spread spread = result->warm_seconds[phase];
        fprintf(stream, "  %-18s %10.2f %10.2f %10.2f %10.2f %10.2f\n", phase_names[phase],
                1e3 * spread.median, 1e3 * spread.p95, 1e3 * spread.min, 1e3 * spread.max,
                1e3 * spread.deviation);
    }
    fprintf(stream, "\n%-20s %10s\n", "Stages, timed apart", "mean ms");
    for (int i = 0; i < result->stage_count; i++)
        fprintf(stream, "  %-18s %10.2f\n", result->stages[i].name, 1e3 * result->stages[i].seconds);
    fprintf(stream, "\nCold: %.0f ms from starting OpenCL to the first picture written\n",
            1e3 * result->cold_seconds);
}

static void print_arithmetic(const BenchResult *result, FILE *stream) {
    SideeyeWork work = result->work;
    fprintf(stream, "Device's measured peak: %.1f GFLOPS\n", 1e-9 * result->peak_flops);
    if (work.direct == 0)
        return;
    fprintf(stream, "Matrix products run: %.2f GFLOP, at %.1f GFLOPS, %.0f%% of that peak\n",
            2e-9 * work.executed, 1e-9 * flops_of(result, work.executed), 100 * share_of_peak(result));
    fprintf(stream, "Direct convolutions that they replace: %.2f GFLOP, as if at %.1f GFLOPS\n",
            2e-9 * work.direct, 1e-9 * flops_of(result, work.direct));
}

void bench_print_table(const BenchResult *result, FILE *stream) {
    print_setup(result, stream);
    print_times(result, stream);
    print_arithmetic(result, stream);
    fprintf(stream, "Peak memory: %.0f MB in the process, %.0f MB in device buffers\n",
            1e-6 * (double)result->peak_memory_bytes, 1e-6 * (double)result->peak_buffer_bytes);
    if (has_paper_size(result))
        fprintf(stream,
                "Speed: %.3g times that of the paper's network (%g s on a GTX 980 Ti, file I/O included)\n",
                ratio_to_paper(result), PAPER_SECONDS);
}

static json_t *device_json(const SideeyeDeviceInfo *device) {
    return json_pack("{ss ss ss sb si}", "name", device->name, "platform", device->platform, "driver",
                     device->driver, "is_gpu", device->is_gpu, "compute_units", device->compute_units);
}

static json_t *setup_json(const Bench *bench) {
    return json_pack("{ss ss? si si si ss ss}", "model", bench->model, "picture", bench->picture, "width",
                     bench->width, "height", bench->height, "runs", bench->runs, "gemm",
                     gemm_name(bench->settings.gemm), "kernels", kernels_name(bench->settings.kernels));
}

static json_t *warm_json(const BenchResult *result) {
    json_t *phases = json_object();
    for (int phase = 0; phase < PHASES; phase++) {
        Spread spread = result->warm_seconds[phase];
        json_object_set_new(phases, phase_names[phase],
                            json_pack("{sf sf sf sf sf}", "median", spread.median, "p95", spread.p95, "min",
                                      spread.min, "max", spread.max, "deviation", spread.deviation));
    }
    return phases;
}

static json_t *arithmetic_json(const BenchResult *result) {
    SideeyeWork work = result->work;
    return json_pack("{sf sf sf sf sf sf}", "executed_gflop", 2e-9 * work.executed, "executed_gflops",
                     1e-9 * flops_of(result, work.executed), "direct_gflop", 2e-9 * work.direct,
                     "direct_gflops", 1e-9 * flops_of(result, work.direct), "peak_gflops",
                     1e-9 * result->peak_flops, "share_of_peak", share_of_peak(result));
}

static json_t *stages_json(const BenchResult *result) {
    json_t *stages = json_object();
    for (int i = 0; i < result->stage_count; i++)
        json_object_set_new(stages, result->stages[i].name, json_real(result->stages[i].seconds));
    return stages;
}

bool bench_print_json(const BenchResult *result, FILE *stream) {
    struct utsname system = {0};
    uname(&system);
    json_t *ratio = has_paper_size(result) ? json_real(ratio_to_paper(result)) : json_null();
    json_t *root =
        json_pack("{si ss ss ss so so ss sf so so so sI sI so}", "format_version", BENCH_JSON_VERSION,
                  "version", sideeye_version(), "commit", source_commit, "host", system.nodename, "device",
                  device_json(&result->device), "setup", setup_json(&result->bench), "tuning", result->tuning,
                  "cold_seconds", result->cold_seconds, "warm_seconds", warm_json(result), "stage_seconds",
                  stages_json(result), "arithmetic", arithmetic_json(result), "peak_memory_bytes",
                  (json_int_t)result->peak_memory_bytes, "peak_buffer_bytes",
                  (json_int_t)result->peak_buffer_bytes, "ratio_to_paper", ratio);
    if (!root)
        return false;
    json_dumpf(root, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(BENCH_JSON_DIGITS));
    fputc('\n', stream);
    json_decref(root);
    return true;
}
