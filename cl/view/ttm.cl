/* Synthesis by gradient descent. Noise and steps lie along the axes of a palette (statistics_palette), so
 * they are in proportion to the pooled contrast, and have no colour that the neighbourhood lacks. */

static inline float cubic_weight(float offset) {
    float t = GREATER(offset, -offset);
    return t < 1 ? (1.5f * t - 2.5f) * t * t + 1 : t < 2 ? ((2.5f - 0.5f * t) * t - 4) * t + 2 : 0;
}

/* Bicubic, with the filter widened when shrinking. Beyond the edge, the edge repeats. */
kernel void ttm_resample(global const float4 *from, global float4 *to, Resampling r) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= r.width || y >= r.height)
        return;
    float centre_x = r.left + (x + 0.5f) * r.step - 0.5f, centre_y = r.top + (y + 0.5f) * r.step - 0.5f;
    int width = GREATER((int)r.step, 1);
    int left = floor_int(centre_x) + 1 - 2 * width, top = floor_int(centre_y) + 1 - 2 * width;
    float narrowing = 1.0f / width;
    float4 sum = 0;
    for (int row = top; row < top + 4 * width; row++) {
        global const float4 *line = from + WITHIN(row, 0, r.from_height - 1) * r.from_stride;
        float4 along = 0;
        for (int column = left; column < left + 4 * width; column++)
            along +=
                cubic_weight((column - centre_x) * narrowing) * line[WITHIN(column, 0, r.from_width - 1)];
        sum += cubic_weight((row - centre_y) * narrowing) * along;
    }
    to[y * r.width + x] = sum * narrowing * narrowing;
}

/* Zero in the fovea, one beyond its rim, and falling to zero again where the picture is `tied`. */
static inline float2 ttm_freedom(const Ring *ring, const Canvas *canvas, int x, int y, bool tied) {
    if (ring->uniform > 0)
        return 1;
    float2 offset = (float2)(x + 0.5f, y + 0.5f) * canvas->pixel_px - (float2)(ring->gaze_x, ring->gaze_y);
    float distance = sqrt(inner(offset, offset));
    float eccentricity = effective_eccentricity(distance, ring->fovea);
    return (float2)(ease(ramp(distance, ring->fovea, (1 + TTM_RIM_FOVEAS) * ring->fovea + 1)),
                    tied ? 1 - ease(ramp(eccentricity, TTM_TIE_START_PX, RING_SWITCH_START_PX)) : 1);
}

static inline float16 palette_at(global const float16 *palette, const Canvas *canvas, int x, int y) {
    return bilinear16(palette, canvas->columns, canvas->rows, (x + 0.5f) * canvas->pixel_cells,
                      (y + 0.5f) * canvas->pixel_cells);
}

static inline float4 along_axes(float16 palette, float4 amounts) {
    return amounts.x * palette.s4567 + amounts.y * palette.s89ab + amounts.z * palette.scdef;
}

/* Starts a stage from the enlarged result of the last, which is in `picture`, or else from the palette's
 * means. `outer` may be null. */
kernel void ttm_start(global float4 *picture, global const float4 *original, global const float4 *outer,
                      global const float16 *palette, Ring ring, Canvas canvas, int is_first, float noise) {
    int x = get_global_id(0), y = get_global_id(1), at = y * canvas.width + x;
    if (x >= canvas.width || y >= canvas.height)
        return;
    float16 colours = palette_at(palette, &canvas, x, y);
    float4 value = is_first ? colours.s0123 / GREATER(colours.s3, FLT_MIN) : picture[at];
    uint8 bits = hash_points((int8)(x + (int)(ring.left / canvas.pixel_px)),
                             (int8)(y + (int)(ring.top / canvas.pixel_px)), ring.seed);
    value += along_axes(colours, (float4)(noise * signed_noise(bits).s0, 0, 0, 0));
    float2 freedom = ttm_freedom(&ring, &canvas, x, y, outer != 0);
    if (outer)
        value = outer[at] + (value - outer[at]) * freedom.y;
    value = WITHIN(value, (float4)0, (float4)1);
    picture[at] = freedom.x < 1 ? original[at] + (value - original[at]) * freedom.x : value;
}

/* `averages` holds the running mean of the gradient along each axis, then that of its square. */
kernel void ttm_step(global float4 *picture, global const float4 *gradient, global float8 *averages,
                     global const float16 *palette, Ring ring, Canvas canvas, int is_tied, Descent descent) {
    int x = get_global_id(0), y = get_global_id(1), at = y * canvas.width + x;
    if (x >= canvas.width || y >= canvas.height)
        return;
    float16 colours = palette_at(palette, &canvas, x, y);
    float4 g = gradient[at];
    float4 slope = (float4)(sum3(g * colours.s4567), sum3(g * colours.s89ab), sum3(g * colours.scdef), 0);
    float8 average = averages[at];
    average.lo += (slope - average.lo) * descent.mean_share;
    average.hi += (slope * slope - average.hi) * descent.variance_share;
    averages[at] = average;
    float2 freedom = ttm_freedom(&ring, &canvas, x, y, is_tied);
    float4 rates = (float4)(descent.rate, (float3)descent.colour_rate) * (freedom.x * freedom.y);
    float4 value =
        picture[at] - along_axes(colours, rates * (average.lo + (slope - average.lo) * descent.mean_share) /
                                              sqrt(average.hi + TTM_VARIANCE_FLOOR));
    picture[at] = WITHIN(value, (float4)0, (float4)1);
}
