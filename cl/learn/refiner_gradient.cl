/* The gradient of refiner_apply, times `weight`. A clipped value has none, but it is let through where it
 * leads back into range, or the network could never learn its way out. */
kernel void refiner_apply_backward(global const float4 *refined, global const float4 *gradient,
                                   global const float *gains, global float4 *change_gradient, int width,
                                   int height, float weight) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int block = (y >> 1) * (width >> 1) + (x >> 1);
    float4 colour = refined[y * width + x], slope = gradient[y * width + x];
    slope = (colour <= 0 && slope > 0) || (colour >= 1 && slope < 0) ? (float4)0 : slope;
    change_gradient[4 * block + 2 * (y & 1) + (x & 1)] = (float4)(slope.xyz * (weight * gains[block]), 0);
}
