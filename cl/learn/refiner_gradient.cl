/* The gradient of refiner_apply, times `weight`. */
kernel void refiner_apply_backward(global const float4 *refined, global const float4 *gradient,
                                   global const float8 *limits, global float4 *change_gradient, int width,
                                   int height, float weight) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int block = (y >> 1) * (width >> 1) + (x >> 1);
    float8 limit = limits[block];
    float4 slope = through_clipping(refined[y * width + x], limit.lo, limit.hi, gradient[y * width + x]);
    change_gradient[4 * block + 2 * (y & 1) + (x & 1)] = (float4)(slope.xyz * (weight * limit.s3), 0);
}
