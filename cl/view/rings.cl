/* Moving between pictures at each resolution and the windows that models work on. Pixels of a picture are
 * handled as they lie in memory: five abreast in sixteen values, or four in the first twelve. */

/* Beyond the edge, the edge repeats. */
INLINED short16 five_pixels(global const uchar *picture, int width, int height, int x, int y) {
    global const uchar *row = picture + 3 * WITHIN(y, 0, height - 1) * width;
    if (x >= 0 && x + 5 <= width)
        return convert_short16(vload16(0, row + 3 * x));
    short values[16];
#pragma nounroll
    for (int i = 0; i < 16; i++)
        values[i] = row[3 * WITHIN(x + i / 3, 0, width - 1) + i % 3];
    return vload16(0, values);
}

/* Stored as three words at any address, where a vector of bytes would be stored a byte at a time. */
typedef struct __attribute__((packed)) {
    uint first, second, third;
} FourPixels;

/* Those of the four that are in the picture. */
INLINED void store_four_pixels(global uchar *picture, int width, int height, int x, int y, short16 levels) {
    if (y < 0 || y >= height)
        return;
    global uchar *row = picture + 3 * y * width;
    uchar16 bytes = convert_uchar16(WITHIN(levels, (short16)0, (short16)255));
    if (x >= 0 && x + QUAD_PX <= width) {
        *(global FourPixels *)(row + 3 * x) =
            (FourPixels){as_uint4(bytes).x, as_uint4(bytes).y, as_uint4(bytes).z};
        return;
    }
    uchar values[16];
    vstore16(bytes, 0, values);
#pragma nounroll
    for (int i = GREATER(3 * x, 0); i < 3 * LESSER(x + QUAD_PX, width); i++)
        row[i] = values[i - 3 * x];
}

/* Eight times the filter 1 3 3 1. */
static inline short16 halving_sum(short16 a, short16 b, short16 c, short16 d) {
    return a + d + (short)3 * (b + c);
}

INLINED short16 halve_down(global const uchar *from, int width, int height, int x, int top) {
    return halving_sum(five_pixels(from, width, height, x, top), five_pixels(from, width, height, x, top + 1),
                       five_pixels(from, width, height, x, top + 2),
                       five_pixels(from, width, height, x, top + 3));
}

kernel void picture_halve(global const uchar *from, global uchar *to, int width, int height) {
    int x = QUAD_PX * get_global_id(0), y = get_global_id(1);
    if (2 * x >= width || 2 * y >= height)
        return;
    short16 a = halve_down(from, width, height, 2 * x - 1, 2 * y - 1);
    short16 b = halve_down(from, width, height, 2 * x + 4, 2 * y - 1);
    short16 sum = halving_sum((short16)(a.s012, a.s678, a.scde, b.s345, (short4)0),
                              (short16)(a.s345, a.s9ab, b.s012, b.s678, (short4)0),
                              (short16)(a.s678, a.scde, b.s345, b.s9ab, (short4)0),
                              (short16)(a.s9ab, b.s012, b.s678, b.scde, (short4)0));
    store_four_pixels(to, (width + 1) / 2, (height + 1) / 2, x, y, (sum + (short)32) >> 6);
}

kernel void ring_crop(global const uchar *picture, global float4 *window, int width, int height, Ring ring) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= ring.width || y >= ring.height)
        return;
    int index = WITHIN(ring.top + y, 0, height - 1) * width + WITHIN(ring.left + x, 0, width - 1);
    window[y * ring.width + x] =
        convert_float4(vload4(0, picture + 3 * index)) * (float4)((float3)(1 / 255.0f), 0);
}

kernel void ring_pack(global const float16 *window, global uchar *picture, Ring ring) {
    int x = QUAD_PX * get_global_id(0), y = get_global_id(1);
    if (x >= ring.real_width || y >= ring.real_height)
        return;
    float16 colours = window[(y * ring.width + x) / QUAD_PX].s01245689acde0000;
    store_four_pixels(picture, ring.real_width, ring.real_height, x, y,
                      convert_short16(255 * colours + 0.5f));
}

/* Catmull-Rom, a quarter of the way from `near` to `far`, in 128ths. Taken from `near`, the sum fits in
 * sixteen bits. */
static inline short16 enlarge_between(short16 behind, short16 near, short16 far, short16 beyond,
                                      bool may_overshoot) {
    short16 value =
        near +
        (((short)29 * (far - near) - (short)9 * (behind - near) - (short)3 * (beyond - near) + (short)64) >>
         7);
    return may_overshoot ? value : WITHIN(value, LESSER(near, far), GREATER(near, far));
}

/* The four pixels that lie between the middle three of five. */
static inline short16 enlarge_across(short16 v, bool may_overshoot) {
    return enlarge_between(v.s0129ab345cde0000, v.s3456786789ab0000, v.s6783459ab6780000, v.s9ab012cde3450000,
                           may_overshoot);
}

/* Four pixels of two rows, from the odd position (x, y) of a picture of this size, enlarged from its halved
 * copy. */
INLINED void enlarge_block(global const uchar *halved, int width, int height, int x, int y,
                           bool may_overshoot, short16 block[2]) {
    short16 rows[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
        rows[i] = five_pixels(halved, (width + 1) / 2, (height + 1) / 2, (x >> 1) - 1, (y >> 1) - 1 + i);
    block[0] =
        enlarge_across(enlarge_between(rows[0], rows[1], rows[2], rows[3], may_overshoot), may_overshoot);
    block[1] =
        enlarge_across(enlarge_between(rows[3], rows[2], rows[1], rows[0], may_overshoot), may_overshoot);
}

/* The first two pixels move by one share of the way, and the next two by the other. */
static inline short16 blend_pairs(short16 from, short16 to, float2 shares) {
    // Truncation rounds only what is positive.
    const short bias = 1024;
    float16 step =
        convert_float16(to - from) * (float16)(shares.xxx, shares.xxx, shares.yy, (float8)shares.y);
    return from + convert_short16(step + (bias + 0.5f)) - bias;
}

/* Lays a ring over `outer`, which is everything farther out at half the resolution. A work-item has two
 * blocks of 2x2 pixels, each of which lies between four coarse ones. */
kernel void ring_compose(global const uchar *own, global const uchar *own_halved, global const uchar *outer,
                         global uchar *picture, int width, int height, Ring ring, int may_overshoot) {
    int left = QUAD_PX * get_global_id(0) - 1, top = 2 * get_global_id(1) - 1;
    if (left >= width || top >= height)
        return;
    int x = left - ring.left, y = top - ring.top;
    // Most of a large picture lies beyond the window, and needs no square roots.
    bool is_in_window = own && x + QUAD_PX > 0 && y + 2 > 0 && x < ring.real_width && y < ring.real_height;
    float first = RING_END_PX, second = RING_END_PX;
    if (is_in_window)
        first = eccentricity_at(&ring, x + 1, y + 1), second = eccentricity_at(&ring, x + 3, y + 1);
    short16 block[2] = {0, 0}, other[2];
    bool has_own = is_in_window && (!outer || LESSER(first, second) < RING_END_PX);
    if (has_own) {
        block[0] = five_pixels(own, ring.real_width, ring.real_height, x, y);
        block[1] = five_pixels(own, ring.real_width, ring.real_height, x, y + 1);
    }
    if (has_own && GREATER(first, second) > RING_FADE_START_PX) {
        float2 fade = (float2)(ease(ramp(first, RING_FADE_START_PX, RING_SWITCH_START_PX)),
                               ease(ramp(second, RING_FADE_START_PX, RING_SWITCH_START_PX)));
        enlarge_block(own_halved, ring.real_width, ring.real_height, x, y, may_overshoot, other);
        block[0] = blend_pairs(block[0], other[0], fade);
        block[1] = blend_pairs(block[1], other[1], fade);
    }
    if (outer && (!has_own || GREATER(first, second) > RING_SWITCH_START_PX)) {
        float2 beyond = (float2)(ramp(first, RING_SWITCH_START_PX, RING_END_PX),
                                 ramp(second, RING_SWITCH_START_PX, RING_END_PX));
        enlarge_block(outer, width, height, left, top, may_overshoot, other);
        block[0] = has_own ? blend_pairs(block[0], other[0], beyond) : other[0];
        block[1] = has_own ? blend_pairs(block[1], other[1], beyond) : other[1];
    }
    store_four_pixels(picture, width, height, left, top, block[0]);
    store_four_pixels(picture, width, height, left, top + 1, block[1]);
}
