/* Pooling windows as a sparse matrix over the picture's cells. The kernels know nothing else of their shape.
 */
#ifndef SIDEEYE_VISION_STATISTICS_WINDOWS_H
#define SIDEEYE_VISION_STATISTICS_WINDOWS_H

#include "cl/statistics/layout.h"
#include "vision/statistics/statistics.h"

/* Row r is overlaps[starts[r]] up to overlaps[starts[r + 1]]. */
typedef struct {
    int rows;
    int *starts;
    Overlap *overlaps;
} SparseRows;

/* In host memory. Every window touches the picture, and its weights sum to one. */
typedef struct {
    SparseRows by_window, by_cell; /* the same matrix both ways; cells go row by row */
    float *area_shares;            /* of each window; they sum to one */
} Windows;

/* After a failure the result is only fit for windows_free. */
Windows windows_lay_out(Device *device, Extent picture, Pooling pooling);
void windows_free(Windows *windows);

#endif
