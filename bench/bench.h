/* The latency of one picture from JPEG file to JPEG file, as the paper measures its own. */
#ifndef SIDEEYE_BENCH_BENCH_H
#define SIDEEYE_BENCH_BENCH_H

#include "bench/spread.h"
#include "sideeye.h"

#include <stdio.h>

/* The paper's figure: its network on a GTX 980 Ti, file I/O included. */
#define PAPER_SECONDS 0.7
enum { PAPER_SIDE_PX = 512 };

enum { BENCH_MAX_RUNS = 100000, BENCH_MAX_STAGES = 64 };

/* The version rises when a field of the JSON changes its meaning or goes. */
enum { BENCH_JSON_VERSION = 1, BENCH_JSON_DIGITS = 6 };

/* "unknown" outside a git checkout. The build writes it: see cmake/commit.cmake. */
extern const char source_commit[];

typedef struct {
    SideeyeSettings settings;
    const char *model;
    const char *picture; /* NULL generates one of the size below */
    int width, height;
    int runs;                  /* zero suits them to the model's speed */
    const char *weights_copy;  /* where to save the model's weights, or NULL */
    bool (*should_stop)(void); /* asked between pictures; true ends with SIDEEYE_STOPPED */
} Bench;

typedef enum { PHASE_READ, PHASE_COMPUTE, PHASE_WRITE, PHASE_TOTAL, PHASES } Phase;

typedef struct {
    char name[64];
    double seconds; /* the mean for one picture */
} BenchStage;

typedef struct {
    Bench bench; /* with the size and the runs that were used */
    SideeyeDeviceInfo device;
    char tuning[SIDEEYE_TUNING_BYTES];
    double cold_seconds; /* from starting OpenCL to the first picture written */
    Spread warm_seconds[PHASES];
    BenchStage stages[BENCH_MAX_STAGES];
    int stage_count;
    SideeyeWork work;
    double peak_flops;
    long peak_memory_bytes; /* of the process, without a graphics card's own memory */
    uint64_t peak_buffer_bytes;
} BenchResult;

/* Fails, with no times, unless the model's output is sound. */
SideeyeStatus bench_run(const Bench *bench, BenchResult *result, SideeyeError *error);

void bench_print_table(const BenchResult *result, FILE *stream);
bool bench_print_json(const BenchResult *result, FILE *stream);

#endif
