/* Around the network of `fast`. It sees the shuffled pixels, but of the original only pooled texture, so it
 * cannot put a shape back. All that it sees and adds is in units of local contrast. */

/* Each pixel of a block gives its colour and whether a seam touches it. `limits` holds the least colour
 * around the block, the gain of what the network adds to it, and the greatest colour. */
kernel void refiner_blocks(global const float4 *shuffled, global const float16 *map, TextureLayout layout,
                           global float16 *blocks, global float8 *limits, Ring ring) {
    int column = get_global_id(0), row = get_global_id(1), columns = ring.width / REFINER_BLOCK_PX;
    if (column >= columns || row >= ring.height / REFINER_BLOCK_PX)
        return;
    int left = REFINER_BLOCK_PX * column, top = REFINER_BLOCK_PX * row, block = row * columns + column;
    int4 places = WITHIN(left + (int4)(-1, 0, 1, 2), (int4)0, (int4)(ring.width - 1));
    float16 near[4], lows = 1, highs = 0;
#pragma unroll
    for (int y = 0; y < 4; y++) {
        global const float4 *line = shuffled + WITHIN(top - 1 + y, 0, ring.height - 1) * ring.width;
        near[y] = (float16)(line[places.x], line[places.y], line[places.z], line[places.w]);
        lows = LESSER(lows, near[y]);
        highs = GREATER(highs, near[y]);
    }
    lows.lo = LESSER(lows.lo, lows.hi);
    highs.lo = GREATER(highs.lo, highs.hi);
    float4 low = LESSER(lows.s0123, lows.s4567), high = GREATER(highs.s0123, highs.s4567);
    float16 around = texture_at_level(map, &layout, REFINER_CONTEXT_LEVEL, left + 1, top + 1);
    float contrast = sqrt(texture_variance(around) + REFINER_CONTRAST_FLOOR * REFINER_CONTRAST_FLOOR);
    float16 own = (float16)(near[1].s456789ab, near[2].s456789ab);
    int16 seams = (own != (float16)(near[1].lo, near[2].lo)) + (own != (float16)(near[1].hi, near[2].hi)) +
                  (own != (float16)(near[0].s456789ab, own.lo)) +
                  (own != (float16)(own.hi, near[3].s456789ab));
    blocks[block] = each_pixel((float4)(0, 0, 0, 1)) > 0 ? convert_float16(-seams) / 2
                                                         : (own - each_pixel(around.s0123)) * (1 / contrast);
    float gain = LESSER(contrast, REFINER_MAX_GAIN_RANGES * sum3(high - low) * (1 / 3.0f));
    limits[block] =
        (float8)(low.xyz, gain * ramp(eccentricity_at(&ring, left + 1, top + 1), 0, REFINER_ONSET_PX),
                 high.xyz, 0);
}

/* How the wanted texture differs from the one there is, each feature in units of its own size. */
static inline float16 texture_deficit(float16 wanted, float16 got) {
    float16 sum = wanted + got, difference = wanted - got;
    float floor = REFINER_CONTRAST_FLOOR * REFINER_CONTRAST_FLOOR;
    float variance = texture_variance(wanted) + texture_variance(got) + 2 * floor;
    float fine = sum.s4 + sum.s5 + floor / 2, coarse = sum.s8 + sum.s9 + floor;
    difference.s3 = texture_variance(wanted) - texture_variance(got);
    float16 size = (float16)((float3)sqrt(variance), variance, (float3)fine, sqrt(fine), (float3)coarse,
                             sqrt(coarse), sum.sc + floor / 8, sum.sde + floor, 2 * sum.sf + floor / 2);
    return SUMMARY_GAIN * difference / size;
}

/* The near and broad textures are asked for where the warp has put them, or the network would learn to undo
 * the warp. */
kernel void refiner_summary(global const float16 *wanted, global const float16 *got, TextureLayout layout,
                            global const float16 *broad_wanted, global const float16 *broad_got,
                            TextureLayout broad_layout, global const WarpLine *warp, global float16 *summary,
                            Ring ring) {
    int column = get_global_id(0), row = get_global_id(1), columns = ring.width / REFINER_SUMMARY_PX;
    if (column >= columns || row >= ring.height / REFINER_SUMMARY_PX)
        return;
    float x = (column + 0.5f) * REFINER_SUMMARY_PX, y = (row + 0.5f) * REFINER_SUMMARY_PX;
    float eccentricity = LESSER(eccentricity_at(&ring, x, y), RING_END_PX);
    float near = SUMMARY_NEAR_SIGMA_ECCENTRICITIES * eccentricity;
    float wide = SUMMARY_WIDE_SIGMA_ECCENTRICITIES * eccentricity;
    float16 here = texture_around(got, &layout, x, y, near);
    float2 source = (float2)(x + warp[(int)x].shift, y + warp[ring.width + (int)y].shift);
    float16 first = texture_deficit(texture_around(wanted, &layout, source.x, source.y, near), here);
    float16 second = texture_deficit(texture_around(wanted, &layout, x, y, wide),
                                     texture_around(got, &layout, x, y, wide));
    // The near colour gradients and corners say little, and make room for where the network is.
    float contrast = root(texture_variance(here));
    first.sdef =
        (float3)(4 * eccentricity / RING_END_PX - 2,
                 3 * contrast / (contrast + 4 * REFINER_CONTRAST_FLOOR) - 1.5f, sum3(here.s0123) - 1.5f);
    float4 shrunk = (float4)(x, y, source) / TEXTURE_CELL_PX;
    float broad = SUMMARY_BROAD_SIGMA_ECCENTRICITIES * eccentricity / TEXTURE_CELL_PX;
    summary += SUMMARY_PARTS * (row * columns + column);
    summary[SUMMARY_NEAR] = first;
    summary[SUMMARY_WIDE] = second;
    summary[SUMMARY_BROAD] =
        texture_deficit(texture_around(broad_wanted, &broad_layout, shrunk.z, shrunk.w, broad),
                        texture_around(broad_got, &broad_layout, shrunk.x, shrunk.y, broad));
}

/* No pixel goes beyond the colours around it, so flat areas stay flat and edges gain no halo. */
kernel void refiner_apply(global const float4 *shuffled, global const float4 *changes,
                          global const float8 *limits, global float4 *refined, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int block = (y >> 1) * (width >> 1) + (x >> 1);
    float8 limit = limits[block];
    float4 colour = shuffled[y * width + x] + limit.s3 * changes[4 * block + 2 * (y & 1) + (x & 1)];
    refined[y * width + x] = (float4)(WITHIN(colour, limit.lo, limit.hi).xyz, 0);
}
