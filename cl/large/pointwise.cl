/* A 1x1 filter as the right operand of a product. A work-item for each pair of channels. */
kernel void pointwise_pack(ConvFilter filter, const global float *parameters, MatrixLayout layout,
                           global float *packed) {
    int out = get_global_id(0), in = get_global_id(1);
    if (out < filter.out_channels && in < filter.in_channels)
        packed[matrix_index(&layout, in, out)] = parameters[conv_parameter_index(&filter, 0, in, out)];
}
