/* The gradient of fgn_apply, times `weight`. */
kernel void fgn_apply_backward(global const float4 *seen, global const float4 *gradient,
                               global float *output_gradient, int count, float weight) {
    int index = linear_id();
    if (index >= count)
        return;
    float4 slope = through_clipping(seen[index], 0, 1, gradient[index]);
    vstore3(slope.xyz * (weight * FGN_OUTPUT_GAIN), index, output_gradient);
}
