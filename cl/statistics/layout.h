/* What the host and the statistics kernels agree on. */
#ifndef SIDEEYE_CL_STATISTICS_LAYOUT_H
#define SIDEEYE_CL_STATISTICS_LAYOUT_H

enum {
    ORIENTATIONS = 4,
    OCTAVES = 4,
    PIXEL_LEVEL = OCTAVES, /* the levels are the octaves, finest first, and then the pixels themselves */
    LEVELS = OCTAVES + 1,
    CELL_PX = 8,
    STATISTICS_PER_WINDOW = 460,

    /* Sizes of the structs of moments.h. */
    MARGINALS_FLOATS = 20,
    SLOPE_FLOATS = 24,
    PRODUCTS_FLOATS = 160,

    /* A window or cell is shared among work-items: one for each float16 of Products, one for each level. */
    PRODUCT_SLOTS = OCTAVES * PRODUCTS_FLOATS / 16,
    POOLING_SLOTS = PRODUCT_SLOTS + LEVELS,

    /* On a GPU, teams share the cells of a window and the columns of a cell. */
    POOLING_TEAM = 32,
    CELL_TEAM = CELL_PX,

    FFT_ABREAST =
        4, /* float4 that are transformed together: by one work-group on a CPU, by as many on a GPU */
    FFT_GPU_GROUP = 128,
    FFT_LOCAL_LENGTH = 1024, /* of the longest line that a GPU keeps in local memory */
};

typedef struct {
    int width, height;
} Extent;

/* The maps of one level. The picture is their top left part; the rest is padding. */
typedef struct {
    int index;
    int halvings;          /* from full resolution */
    int spectrum_halvings; /* from the resolution that the picture is given at */
    Extent picture, padded;
} Level;

/* A non-zero of the sparse matrix of windows by cells. */
typedef struct {
    int index;
    float weight;
} Overlap;

/* Entry k of the table for transforms of length n. */
typedef struct {
    float cosine, sine; /* of -2 pi k / n */
    int position;       /* where input k starts, for the passes to leave the outputs in order */
} FftEntry;

/* Lines to transform, each FFT_ABREAST float4 abreast. Strides count float4. */
typedef struct {
    int length, count;
    int line_stride, element_stride, lane_stride;
    int inputs;  /* elements past these are taken as zero */
    int outputs; /* elements past these are not stored */
    int inverse;
} FftLines;

/* The radix of the next pass, given the product of those still to come. */
static inline int fft_radix(int remaining) {
    return remaining % 4 == 0 ? 4 : remaining % 2 == 0 ? 2 : remaining % 3 == 0 ? 3 : 5;
}

#endif
