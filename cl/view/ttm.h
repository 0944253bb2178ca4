/* What the host and the kernels of the model `ttm` agree on. */
#ifndef SIDEEYE_CL_TTM_H
#define SIDEEYE_CL_TTM_H

/* Beyond the fovea, the original gives way to the synthesis over this share of the fovea's radius. */
#define TTM_RIM_FOVEAS 0.25F

/* From here to where the next ring out takes over, a ring is tied more and more to that ring's result. */
#define TTM_TIE_START_PX 350.0F

#define TTM_VARIANCE_FLOOR 1e-30F /* of gradients, which are means over the whole picture */

/* A ring's real pixels at one resolution, one float4 each. */
typedef struct {
    int width, height;
    float pixel_px;    /* in the ring's pixels */
    int columns, rows; /* of the palette */
    float pixel_cells;
} Canvas;

/* The pixel (x, y) of the result is centred on (left, top) + (x + 0.5, y + 0.5) * step of the source. */
typedef struct {
    int from_width, from_height, from_stride;
    int width, height;
    float left, top, step;
} Resampling;

typedef struct {
    int is_first, is_tied;
    float noise; /* in the palette's deviations */
} Start;

/* One step of Adam. */
typedef struct {
    float rate, colour_rate;          /* in the palette's deviations */
    float mean_share, variance_share; /* of the new gradient in each running average */
    float fineness_gain;              /* both rates grow by this times the palette's fineness */
    int is_tied;                      /* to the next ring out */
} Descent;

#endif
