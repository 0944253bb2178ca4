/* Around CLBlast's products, for `count` results of a pass from number `first`. */

/* Writes what each row of the packed filter multiplies. Dimension 0 of the launch runs along memory: over
 * results, or over rows if `by_result` is set. */
kernel void conv_gather_patches(ConvPass pass, int first, int count, int by_result, const global float *input,
                                global float *patches) {
    int rows = conv_depth(&pass.filter) + 1;
    int result = get_global_id(by_result ? 1 : 0), row = get_global_id(by_result ? 0 : 1);
    if (result < count && row < rows)
        patches[by_result ? result * rows + row : row * count + result] = conv_patch_value(
            &pass, input, conv_result_place(&pass, first + result), conv_row_tap(&pass.filter, row));
}

kernel void conv_finish_products(ConvPass pass, int first, int count, const global float *products,
                                 const global float *addend, global float *output) {
    int result = pixel_column(), channels = pass.filter.out_channels;
    if (result >= count || get_global_id(1) > 0)
        return;
    int2 place = conv_result_place(&pass, first + result);
    for (int c = first_channel(); c < channels; c += CHANNEL_BLOCK)
        conv_finish(&pass, load_channels(products + result * channels + c, channels - c), place.x, place.y, c,
                    addend, output);
}
