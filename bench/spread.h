#ifndef SIDEEYE_BENCH_SPREAD_H
#define SIDEEYE_BENCH_SPREAD_H

#include <stddef.h>

typedef struct {
    double median, p95, min, max;
    double deviation; /* the sample standard deviation, or zero for one value */
} Spread;

/* Sorts `values`, of which there is at least one. */
Spread spread_of(double *values, size_t count);

#endif
