/* Moving between pictures at each resolution and the windows that models work on. */

kernel void picture_halve(global const uchar *from, global uchar *to, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1), half_width = (width + 1) / 2;
    if (x >= half_width || 2 * y >= height)
        return;
    float4 sum = 0;
#pragma unroll
    for (int row = 0; row < 4; row++)
#pragma unroll
        for (int column = 0; column < 4; column++)
            sum += HALVING_TAPS[row] * HALVING_TAPS[column] *
                   picture_at(from, width, height, 2 * x - 1 + column, 2 * y - 1 + row);
    picture_store(to, y * half_width + x, sum);
}

kernel void ring_crop(global const uchar *picture, global float4 *window, int width, int height, Ring ring) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < ring.width && y < ring.height)
        window[y * ring.width + x] = picture_at(picture, width, height, ring.left + x, ring.top + y) *
                                     (float4)((float3)(1 / 255.0f), 0);
}

kernel void ring_pack(global const float4 *window, global uchar *picture, Ring ring) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < ring.real_width && y < ring.real_height)
        picture_store(picture, y * ring.real_width + x, 255 * window[y * ring.width + x]);
}

/* The 2x2 pixels from the odd position (x, y) of a picture of this size, enlarged from its halved copy. */
static inline __attribute__((always_inline)) void enlarge_block(global const uchar *halved, int width,
                                                                int height, int x, int y, float4 block[4]) {
    float4 near = catmull_rom(0.25f), first[4], second[4];
#pragma unroll
    for (int row = 0; row < 4; row++) {
        float4 taps[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            taps[i] =
                picture_at(halved, (width + 1) / 2, (height + 1) / 2, (x >> 1) - 1 + i, (y >> 1) - 1 + row);
        first[row] = near.x * taps[0] + near.y * taps[1] + near.z * taps[2] + near.w * taps[3];
        second[row] = near.w * taps[0] + near.z * taps[1] + near.y * taps[2] + near.x * taps[3];
    }
    block[0] = near.x * first[0] + near.y * first[1] + near.z * first[2] + near.w * first[3];
    block[1] = near.x * second[0] + near.y * second[1] + near.z * second[2] + near.w * second[3];
    block[2] = near.w * first[0] + near.z * first[1] + near.y * first[2] + near.x * first[3];
    block[3] = near.w * second[0] + near.z * second[1] + near.y * second[2] + near.x * second[3];
}

/* Lays a ring over `outer`, which is everything farther out at half the resolution. A work-item has the
 * 2x2 pixels that lie between the same four coarse ones. */
kernel void ring_compose(global const uchar *own, global const uchar *own_halved, global const uchar *outer,
                         global uchar *picture, int width, int height, Ring ring) {
    int left = 2 * get_global_id(0) - 1, top = 2 * get_global_id(1) - 1;
    if (left >= width || top >= height)
        return;
    float eccentricity = eccentricity_at(&ring, left + 1 - ring.left, top + 1 - ring.top);
    float fade = ease(ramp(eccentricity, RING_FADE_START_PX, RING_SWITCH_START_PX));
    float beyond = !own ? 1 : outer ? ramp(eccentricity, RING_SWITCH_START_PX, RING_END_PX) : 0;
    float4 soft[4] = {0, 0, 0, 0}, far[4] = {0, 0, 0, 0};
    if (fade > 0 && beyond < 1)
        enlarge_block(own_halved, ring.real_width, ring.real_height, left - ring.left, top - ring.top, soft);
    if (beyond > 0)
        enlarge_block(outer, width, height, left, top, far);
#pragma unroll
    for (int i = 0; i < 4; i++) {
        int x = left + i % 2, y = top + i / 2;
        if (x < 0 || y < 0 || x >= width || y >= height)
            continue;
        float4 sharp = 0;
        if (beyond < 1)
            sharp = picture_at(own, ring.real_width, ring.real_height, x - ring.left, y - ring.top);
        float4 near = sharp + (soft[i] - sharp) * fade;
        picture_store(picture, y * width + x, near + (far[i] - near) * beyond);
    }
}
