/* What peripheral vision keeps: texture statistics pooled in windows that grow with eccentricity, and the
 * error between those of two pictures. docs/statistics.md defines both.
 *
 * A picture is width * height float4: R, G and B in [0, 1], and a fourth value that is ignored.
 * Failures are recorded in the device. A Statistics serves one thread, and its buffers only grow.
 */
#ifndef SIDEEYE_VISION_STATISTICS_STATISTICS_H
#define SIDEEYE_VISION_STATISTICS_STATISTICS_H

#include "device/buffer.h"

typedef struct Statistics Statistics;

/* Windows beyond an eccentricity are so many times longer and wider, both at least one. */
typedef struct {
    float start_px; /* zero for no stretch */
    float length, width;
} Stretch;

typedef struct {
    float gaze_x, gaze_y; /* pixels from the top left corner; may lie outside the picture */
    float first_ring_px;  /* eccentricity of the centres of the innermost windows */
    float rate;           /* a window's radial length over its eccentricity */
    float uniform_px;     /* if not zero, the eccentricity everywhere, and only the rate matters besides */
    float pixel_emphasis; /* the statistics of pixel values count this many times more, on top of once */
    Stretch stretch;
} Pooling;

/* The usual pooling around a fovea of this radius: Bouma's rate of 0.5, from just inside the fovea's rim. */
Pooling pooling_around(float gaze_x, float gaze_y, float fovea_px);

/* NULL after a failure, which the other calls accept. */
Statistics *statistics_create(Device *device);
void statistics_destroy(Statistics **statistics);

/* Sets the size of the pictures and lays out the windows. Forgets the target. */
void statistics_plan(Statistics *statistics, int width, int height, Pooling pooling);

/* Until the next plan, pictures and gradients are halved this often (0 to 3, sides rounded up). The windows
 * stay as they are, and the octaves that are lost add no error. Forgets the target. */
void statistics_reduce(Statistics *statistics, int halvings);

/* Measures the picture that others are compared with. Its buffer is free for reuse afterwards. */
void statistics_set_target(Statistics *statistics, const Buffer *picture);

/* What the target's windows say of the colours in each cell of CELL_PX, row by row. A cell has four float4:
 * the mean RGB and a one, then three RGB axes whose outer products sum to the covariance. The first axis has
 * all the luminance, and its fourth value is the fineness: the high-pass RMS over the luminance's. A cell
 * that no window touches is all zeros. */
void statistics_palette(Statistics *statistics, Buffer *palette);

/* The range of opponent colours (cl/common/opponent.cl) that every window over a cell allows, from the least
 * and greatest that each window has in `picture`. A cell has two float4: the least, and the greatest negated.
 */
void statistics_ranges(Statistics *statistics, const Buffer *picture, Buffer *ranges);

/* Queues the squared error of `picture` against the target, without waiting. Unless `gradient` is NULL, it is
 * reserved and filled with that error's derivative by each value of the picture (zero for the fourth). */
void statistics_compare(Statistics *statistics, const Buffer *picture, Buffer *gradient);

/* Waits for the last comparison. The square root is the "statistic error". Zero if no window touches the
 * picture, or after a failure. */
float statistics_squared_error(Statistics *statistics);

/* Of each window's own error, weighted by area. Without windows, the mean and deviation are NaN. */
typedef struct {
    double mean, deviation;
    double mean_square; /* the squared error */
} ErrorSpread;

/* Waits for the last comparison. */
ErrorSpread statistics_error_spread(Statistics *statistics);

#endif
