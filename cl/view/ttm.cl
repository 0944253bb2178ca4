/* Synthesis by gradient descent. Noise and steps lie along the axes of a palette (statistics_palette), so
 * they are in proportion to the pooled contrast, and have no colour that the neighbourhood lacks. */

static inline float cubic_weight(float offset) {
    float t = GREATER(offset, -offset);
    return t < 1 ? CUBIC_NEAR(t) : t < 2 ? CUBIC_FAR(t) : 0;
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
    sum *= narrowing * narrowing;
    to[y * r.width + x] = WITHIN(sum, (float4)0, (float4)1);
}

static inline float distance_at(const Ring *ring, const Canvas *canvas, int x, int y) {
    float2 offset = (float2)(x + 0.5f, y + 0.5f) * canvas->pixel_px - (float2)(ring->gaze_x, ring->gaze_y);
    return ring->uniform > 0 ? ring->uniform : sqrt(inner(offset, offset));
}

/* Zero in the fovea, and one beyond its rim. */
static inline float beyond_fovea(const Ring *ring, float distance) {
    return ring->uniform > 0 ? 1 : ease(ramp(distance, ring->fovea, (1 + TTM_RIM_FOVEAS) * ring->fovea + 1));
}

/* One where the next ring out takes over. */
static inline float tie_to_outer(const Ring *ring, float distance) {
    return ease(ramp(effective_eccentricity(distance, ring->fovea), TTM_TIE_START_PX, RING_SWITCH_START_PX));
}

static inline float16 palette_at(global const float16 *palette, const Canvas *canvas, int x, int y) {
    return bilinear16(palette, canvas->columns, canvas->rows, (x + 0.5f) * canvas->pixel_cells,
                      (y + 0.5f) * canvas->pixel_cells);
}

/* Keeps a colour within its cell's range, and then within RGB. */
static inline float4 confined(float4 rgb, global const float8 *ranges, const Canvas *canvas, int x, int y) {
    float8 range = ranges[(int)(y * canvas->pixel_cells) * canvas->columns + (int)(x * canvas->pixel_cells)];
    float4 colour = opponent_of(rgb);
    rgb += rgb_change(WITHIN(colour, range.lo, -range.hi) - colour);
    return WITHIN(rgb, (float4)0, (float4)1);
}

/* Starts a stage from the enlarged result of the last, which is in `picture`, or else from the palette's
 * means. `outer` may be null. */
kernel void ttm_start(global float4 *picture, global const float4 *original, global const float4 *outer,
                      global const float16 *palette, global const float8 *ranges, Ring ring, Canvas canvas,
                      Start start) {
    int x = get_global_id(0), y = get_global_id(1), at = y * canvas.width + x;
    if (x >= canvas.width || y >= canvas.height)
        return;
    float16 colours = palette_at(palette, &canvas, x, y);
    float4 value = start.is_first ? colours.s0123 / GREATER(colours.s3, FLT_MIN) : picture[at];
    int2 place = (int2)(x + (int)(ring.left / canvas.pixel_px), y + (int)(ring.top / canvas.pixel_px));
    float distance = distance_at(&ring, &canvas, x, y), freedom = beyond_fovea(&ring, distance);
    value +=
        colours.s4567 * start.noise * signed_noise(hash_points((int8)place.x, (int8)place.y, ring.seed)).s0;
    if (outer)
        value += (outer[at] - value) * tie_to_outer(&ring, distance);
    value = confined(value, ranges, &canvas, x, y);
    picture[at] = freedom < 1 ? original[at] + (value - original[at]) * freedom : value;
}

/* Removes the checkerboard, which would otherwise be the quickest way to the wanted high-pass energy. */
static inline float4 smoothed(global const float4 *map, const Canvas *canvas, int x, int y) {
    global const float4 *own = map + y * canvas->width + x;
    return 0.5f * own[0] +
           0.125f * (own[x > 0 ? -1 : 0] + own[x + 1 < canvas->width ? 1 : 0] +
                     own[y > 0 ? -canvas->width : 0] + own[y + 1 < canvas->height ? canvas->width : 0]);
}

/* Adam with Nesterov's momentum. `averages` holds the running mean of the slope along each axis, then that of
 * its square. */
kernel void ttm_step(global float4 *picture, global const float4 *gradient, global float8 *averages,
                     global const float16 *palette, global const float8 *ranges, Ring ring, Canvas canvas,
                     Descent descent) {
    int x = get_global_id(0), y = get_global_id(1), at = y * canvas.width + x;
    if (x >= canvas.width || y >= canvas.height)
        return;
    float distance = distance_at(&ring, &canvas, x, y);
    float freedom = beyond_fovea(&ring, distance) * (descent.is_tied ? 1 - tie_to_outer(&ring, distance) : 1);
    if (freedom == 0)
        return;
    float16 colours = palette_at(palette, &canvas, x, y);
    float4 g = smoothed(gradient, &canvas, x, y);
    float4 slope = (float4)(sum3(g * colours.s4567), sum3(g * colours.s89ab), sum3(g * colours.scdef), 0);
    float8 average = averages[at];
    average.lo += (slope - average.lo) * descent.mean_share;
    average.hi += (slope * slope - average.hi) * descent.variance_share;
    averages[at] = average;
    float4 ahead = average.lo + (slope - average.lo) * descent.mean_share;
    float4 step =
        freedom * (1 + descent.fineness_gain * colours.s7) * ahead / sqrt(average.hi + TTM_VARIANCE_FLOOR);
    float4 change = descent.rate * step.x * colours.s4567 +
                    descent.colour_rate * (step.y * colours.s89ab + step.z * colours.scdef);
    picture[at] = confined(picture[at] - change, ranges, &canvas, x, y);
}
