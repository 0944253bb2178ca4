/* The statistic error of each window by itself, without a gradient. Pictures are as in statistics.h. */
#ifndef SIDEEYE_VISION_STATISTICS_WINDOW_ERRORS_H
#define SIDEEYE_VISION_STATISTICS_WINDOW_ERRORS_H

#include "vision/statistics/pyramid.h"
#include "vision/statistics/windows.h"

/* The structs of cl/statistics/moments.h. */
typedef struct {
    Buffer marginals, products;
} MomentBuffers;

typedef struct {
    Extent cells;
    Windows windows;
    Pyramid pyramid;
    Buffer starts, overlaps, area_shares, errors;
    MomentBuffers of_cells, of_windows, target;
    Buffer slopes, gradients; /* the kernel that compares writes them regardless */
} WindowErrors;

/* Over the windows, by area. Both squares add up to statistics_squared_error. NaN if there are no windows. */
typedef struct {
    double mean, deviation;
} ErrorSpread;

/* The size and the pooling must be ones that statistics_plan accepts. Close it even after a failure. */
WindowErrors window_errors_open(Device *device, Extent size, Pooling pooling, const Buffer *target);
void window_errors_close(WindowErrors *errors);

ErrorSpread window_errors_measure(Device *device, WindowErrors *errors, const Buffer *picture);

#endif
