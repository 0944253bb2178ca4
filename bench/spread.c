#include "bench/spread.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

static double deviation_of(const double *values, size_t count) {
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += values[i] / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return count > 1 ? sqrt(squares / (double)(count - 1)) : 0;
}

Spread spread_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return (Spread){.median = (values[(count - 1) / 2] + values[count / 2]) / 2,
                    .p95 = values[(95 * count - 1) / 100], // the nearest rank
                    .min = values[0],
                    .max = values[count - 1],
                    .deviation = deviation_of(values, count)};
}
