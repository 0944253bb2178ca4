/* The gradient of fgn_apply, times `weight`. */
kernel void fgn_apply_backward(global const float4 *seen, global const float4 *gradient,
                               global float *output_gradient, int count, float weight) {
    int index = linear_id();
    if (index >= count)
        return;
    float4 colour = seen[index], slope = through_clipping(colour, gradient[index]);
    vstore3(slope.xyz * (weight * FGN_OUTPUT_GAIN * colour.w), index, output_gradient);
}
