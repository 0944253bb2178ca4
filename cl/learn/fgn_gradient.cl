/* The gradient of fgn_apply, times `weight`. It passes a clipped value where it leads back into range. */
kernel void fgn_apply_backward(global const float4 *seen, global const float4 *gradient,
                               global float *output_gradient, int count, float weight) {
    int index = linear_id();
    if (index >= count)
        return;
    float4 colour = seen[index], slope = gradient[index];
    slope = (colour <= 0 && slope > 0) || (colour >= 1 && slope < 0) ? (float4)0 : slope;
    vstore3(slope.xyz * (weight * FGN_OUTPUT_GAIN * colour.w), index, output_gradient);
}
