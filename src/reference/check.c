#include "reference/check.h"

#include <math.h>
#include <stdlib.h>

double relative_error(const float *actual, const float *expected, size_t count) {
    double worst = 0;
    double largest = 1e-30;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(actual[i]) || !isfinite(expected[i]))
            return INFINITY;
        worst = fmax(worst, fabs((double)actual[i] - expected[i]));
        largest = fmax(largest, fabs((double)expected[i]));
    }
    return worst / largest;
}

double buffer_error(Device *device, const Buffer *actual, const float *expected, size_t count) {
    float *values = device_host_alloc(device, count, sizeof *values);
    buffer_read(device, actual, values, count * sizeof *values);
    double error = device_ok(device) ? relative_error(values, expected, count) : INFINITY;
    free(values);
    return error;
}

float *random_values(Device *device, Random *random, Buffer *buffer, size_t count) {
    float *values = device_host_alloc(device, count, sizeof *values);
    if (!values)
        return NULL;
    random_fill(random, values, count, -1, 1);
    if (buffer)
        buffer_write(device, buffer, values, count * sizeof *values);
    return values;
}
