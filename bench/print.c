#include "bench/bench.h"

#include <jansson.h>

/* Rises when a field of the JSON changes its meaning or goes. */
enum { JSON_VERSION = 1, JSON_DIGITS = 6 };

static const char *const phase_names[PHASES] = {"read", "compute", "write", "total"};
static const char *const gemm_names[] = {"auto", "clblast", "builtin"};
static const char *const kernels_names[] = {"auto", "cpu", "gpu"};

static bool has_paper_size(const BenchResult *result) {
    return result->bench.width == PAPER_SIDE_PX && result->bench.height == PAPER_SIDE_PX;
}

static double ratio_to_paper(const BenchResult *result) {
    return PAPER_SECONDS / result->warm_seconds[PHASE_TOTAL].median;
}

void bench_print_table(const BenchResult *result, FILE *stream) {
    const Bench *bench = &result->bench;
    const SideeyeDeviceInfo *device = &result->device;
    fprintf(stream, "sideeye-cl %s, model %s, %s at %dx%d, JPEG to JPEG\n", sideeye_version(), bench->model,
            bench->picture ? bench->picture : "a generated picture", bench->width, bench->height);
    fprintf(stream, "%s (%s, driver %s), gemm %s, kernels %s\n", device->name, device->platform,
            device->driver, gemm_names[bench->settings.gemm], kernels_names[bench->settings.kernels]);

    fprintf(stream, "\nWarm runs: %-9d %10s %10s\n", bench->runs, "median ms", "p95 ms");
    for (int phase = 0; phase < PHASES; phase++)
        fprintf(stream, "  %-18s %10.2f %10.2f\n", phase_names[phase],
                1e3 * result->warm_seconds[phase].median, 1e3 * result->warm_seconds[phase].p95);
    fprintf(stream, "\n%-20s %10s\n", "Stages, timed apart", "mean ms");
    for (int i = 0; i < result->stage_count; i++)
        fprintf(stream, "  %-18s %10.2f\n", result->stages[i].name, 1e3 * result->stages[i].seconds);

    fprintf(stream, "\nCold: %.0f ms from starting OpenCL to the first picture written\n",
            1e3 * result->cold_seconds);
    fprintf(stream, "Peak memory: %.0f MB\n", 1e-6 * (double)result->peak_memory_bytes);
    if (has_paper_size(result))
        fprintf(stream,
                "Speed: %.1f times that of the paper's network (%g s on a GTX 980 Ti, file I/O included)\n",
                ratio_to_paper(result), PAPER_SECONDS);
}

static json_t *device_json(const SideeyeDeviceInfo *device) {
    return json_pack("{ss ss ss sb si}", "name", device->name, "platform", device->platform, "driver",
                     device->driver, "is_gpu", device->is_gpu, "compute_units", device->compute_units);
}

static json_t *setup_json(const Bench *bench) {
    return json_pack("{ss ss? si si si ss ss}", "model", bench->model, "picture", bench->picture, "width",
                     bench->width, "height", bench->height, "runs", bench->runs, "gemm",
                     gemm_names[bench->settings.gemm], "kernels", kernels_names[bench->settings.kernels]);
}

static json_t *warm_json(const BenchResult *result) {
    json_t *phases = json_object();
    for (int phase = 0; phase < PHASES; phase++) {
        Spread spread = result->warm_seconds[phase];
        json_object_set_new(phases, phase_names[phase],
                            json_pack("{sf sf}", "median", spread.median, "p95", spread.p95));
    }
    return phases;
}

static json_t *stages_json(const BenchResult *result) {
    json_t *stages = json_object();
    for (int i = 0; i < result->stage_count; i++)
        json_object_set_new(stages, result->stages[i].name, json_real(result->stages[i].seconds));
    return stages;
}

bool bench_print_json(const BenchResult *result, FILE *stream) {
    json_t *ratio = has_paper_size(result) ? json_real(ratio_to_paper(result)) : json_null();
    json_t *root = json_pack("{si ss so so sf so so sI so}", "format_version", JSON_VERSION, "version",
                             sideeye_version(), "device", device_json(&result->device), "setup",
                             setup_json(&result->bench), "cold_seconds", result->cold_seconds, "warm_seconds",
                             warm_json(result), "stage_seconds", stages_json(result), "peak_memory_bytes",
                             (json_int_t)result->peak_memory_bytes, "ratio_to_paper", ratio);
    if (!root)
        return false;
    json_dumpf(root, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
    fputc('\n', stream);
    json_decref(root);
    return true;
}
