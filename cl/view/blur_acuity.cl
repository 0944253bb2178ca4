/* Blurs brightness and the two axes of colour, each to its own limit of resolution. */

static inline float16 luma_of(float16 rgb) {
    float16 weighted = rgb * each_pixel((float4)(ACUITY_LUMA, 0)),
            pairs = weighted + weighted.s1032547698badcfe;
    return pairs + pairs.s23016745ab89efcd;
}

/* Red less luma, luma in the place of green, and blue less luma. */
static inline float16 opponents_of(float16 rgb) {
    return rgb * each_pixel((float4)(1, 0, 1, 0)) + luma_of(rgb) * each_pixel((float4)(-1, 1, -1, 0));
}

/* A colour that the screen cannot show loses saturation and keeps its luma. So none bleeds onto black or
 * white, and no light is added. */
static inline float16 shown_colour(float16 opponents) {
    const float4 weights = (float4)(ACUITY_LUMA, 0);
    float16 luma = opponents.s111155559999dddd, chroma = opponents * each_pixel((float4)(1, 0, 1, 0));
    chroma -= luma_of(chroma) * each_pixel((float4)(0, 1 / weights.y, 0, 0));
    float16 room = chroma > 0 ? 1 - luma : luma, size = GREATER(chroma, -chroma);
    room = GREATER(room, (float16)0);
    float16 kept = size > room + ACUITY_ROUNDING ? room / size : 1;
    kept = LESSER(kept, kept.s1032547698badcfe);
    return luma + chroma * LESSER(kept, kept.s23016745ab89efcd);
}

/* Beyond the picture's edge, the edge repeats. */
INLINED float16 quad_at(global const float4 *window, const Ring *ring, int x, int y, bool is_inside) {
    if (is_inside)
        return vload16(0, (global const float *)(window + y * ring->width + x));
    global const float4 *row = window + WITHIN(y, 0, ring->real_height - 1) * ring->width;
    int4 columns = WITHIN(x + (int4)(0, 1, 2, 3), (int4)0, (int4)(ring->real_width - 1));
    return (float16)(row[columns.x], row[columns.y], row[columns.z], row[columns.w]);
}

/* For the channels of opponents_of. */
static inline float4 acuity_sigmas(const Ring *ring, float eccentricity) {
    float3 periods =
        (ring->pixels_per_degree + (float3)(ACUITY_GROWTH)*eccentricity) / (float3)(ACUITY_CENTRAL_CYCLES);
    float3 sigmas = ACUITY_SIGMA_PERIODS * ramp(eccentricity, 0, ACUITY_ONSET_PX) * periods.yxz;
    return WITHIN(sigmas, (float3)BLUR_MIN_SIGMA_PX, (float3)ACUITY_MAX_SIGMA_PX).xyzz;
}

#define ACUITY_ITEM_SIZE ((int2)(ACUITY_ITEM_WIDTH(GPU_SHAPE), ACUITY_ITEM_HEIGHT(GPU_SHAPE)))

/* The pass down turns colours into opponents, and the pass across turns them back. */
INLINED void blur_block(global const float4 *from, global float16 *to, const Ring *ring, int2 corner,
                        const float4 *weights, int reach, int across, bool is_inside) {
    int down = !across;
    for (int y = corner.y; y < corner.y + ACUITY_ITEM_SIZE.y; y++)
        for (int x = corner.x; x < corner.x + ACUITY_ITEM_SIZE.x; x += QUAD_PX) {
            float16 sum = quad_at(from, ring, x, y, is_inside);
            sum = each_pixel(weights[0]) * (down ? opponents_of(sum) : sum);
            for (int i = 1; i <= reach; i++) {
                float16 pair = quad_at(from, ring, x - i * across, y - i * down, is_inside) +
                               quad_at(from, ring, x + i * across, y + i * down, is_inside);
                sum += each_pixel(weights[i]) * (down ? opponents_of(pair) : pair);
            }
            to[(y * ring->width + x) / QUAD_PX] = across ? shown_colour(sum) : sum;
        }
}

/* One axis of the blur. All of a tile is blurred as its pixel nearest the gaze is. */
kernel void acuity_axis(global const float4 *from, global float16 *to, Ring ring, int across) {
    int2 corner = ACUITY_ITEM_SIZE * (int2)(get_global_id(0), get_global_id(1));
    if (corner.x >= ring.width || corner.y >= ring.height)
        return;
    float2 first = convert_float2(corner & -ACUITY_TILE_PX) + 0.5f, gaze = (float2)(ring.gaze_x, ring.gaze_y);
    float2 nearest = WITHIN(gaze, first, first + (ACUITY_TILE_PX - 1));
    float4 sigmas = acuity_sigmas(&ring, eccentricity_at(&ring, nearest.x, nearest.y));
    int reach = (int)(ACUITY_REACH_SIGMAS * sigmas.z + 0.5f);
    float4 weights[ACUITY_MAX_REACH_PX + 1];
    Gaussian gaussian = gaussian_start(each_pixel(exp(-0.5f / (sigmas * sigmas))));
    for (int i = 1; i <= reach; i++)
        weights[i] = gaussian_next(&gaussian).s0123;
    weights[0] = 1 / gaussian.total.s0123;
    for (int i = 1; i <= reach; i++)
        weights[i] *= weights[0];
    // Constant arguments leave the common cases without tests.
    if (corner.x < reach || corner.y < reach || corner.x + ACUITY_ITEM_SIZE.x + reach > ring.real_width ||
        corner.y + ACUITY_ITEM_SIZE.y + reach > ring.real_height)
        blur_block(from, to, &ring, corner, weights, reach, across, false);
    else if (across)
        blur_block(from, to, &ring, corner, weights, reach, true, true);
    else
        blur_block(from, to, &ring, corner, weights, reach, false, true);
}
