#define BLUR_REACH_SIGMAS 3.5f
#define BLUR_MIN_SIGMA_PX 0.1f /* here a neighbour's weight is 2e-22, which changes nothing */

/* Weights from the centre outwards. Successive ones differ by a ratio that shrinks by a constant factor. */
typedef struct {
    float16 ratio, shrink, weight, total;
} Gaussian;

/* From the weight of the nearest neighbours, where the centre's is 1. */
static inline Gaussian gaussian_start(float16 nearest) {
    return (Gaussian){nearest, nearest * nearest, 1, 1};
}

static inline float16 gaussian_next(Gaussian *gaussian) {
    gaussian->weight *= gaussian->ratio;
    gaussian->ratio *= gaussian->shrink;
    gaussian->total += 2 * gaussian->weight;
    return gaussian->weight;
}

/* Sixteen values of row `y`, from `first` and `shift` pixels along. Beyond the edge, the edge repeats. */
static inline float16 row_values(global const uchar *picture, int width, int height, int first, int shift,
                                 int y) {
    global const uchar *row = picture + 3 * WITHIN(y, 0, height - 1) * width;
    if (first + 3 * shift >= 0 && first + 3 * shift + 16 <= 3 * width)
        return convert_float16(vload16(0, row + first + 3 * shift));
    float values[16];
    for (int i = 0; i < 16; i++)
        values[i] = row[3 * WITHIN((first + i) / 3 + shift, 0, width - 1) + (first + i) % 3];
    return vload16(0, values);
}

/* One axis of a Gaussian whose sigma grows by `slope` with each pixel beyond the fovea. A work-item has
 * sixteen values of a row, whichever pixels they belong to. */
kernel void blur_axis(global const uchar *from, global uchar *to, int width, int height, float gaze_x,
                      float gaze_y, float fovea, float slope, int step_x, int step_y) {
    int first = 16 * get_global_id(0), y = get_global_id(1), count = LESSER(3 * width - first, 16);
    if (first >= 3 * width || y >= height)
        return;
    int16 x = (first + (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)) / 3;
    float16 dx = convert_float16(LESSER(x, (int16)(width - 1))) + 0.5f - gaze_x;
    float dy = y + 0.5f - gaze_y;
    float16 sigma = GREATER(slope * (sqrt(dx * dx + dy * dy) - fovea), (float16)BLUR_MIN_SIGMA_PX);
    Gaussian gaussian = gaussian_start(exp(-0.5f / (sigma * sigma)));
    float16 sum = row_values(from, width, height, first, 0, y);
    int reach = (int)(BLUR_REACH_SIGMAS * GREATER(sigma.s0, sigma.sf)) + 1;
    for (int i = 1; i <= reach; i++)
        sum +=
            gaussian_next(&gaussian) * (row_values(from, width, height, first, -i * step_x, y - i * step_y) +
                                        row_values(from, width, height, first, i * step_x, y + i * step_y));
    int levels[16];
    vstore16(convert_int16(sum / gaussian.total + 0.5f), 0, levels);
    for (int i = 0; i < count; i++)
        to[3 * y * width + first + i] = levels[i];
}
