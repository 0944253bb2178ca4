/* Around matrix products, for `count` results of a pass from number `first`. */

/* Writes what each row of the packed filter multiplies, `run` channels of a tap to a work-item. Dimension 0
 * of the launch goes along memory: over results, or over rows if `by_result` is set. */
kernel void conv_gather_patches(ConvPass pass, int first, int count, int rows, int run, int by_result,
                                const global float *restrict input, global float *restrict patches) {
    int result = get_global_id(by_result ? 1 : 0), row = get_global_id(by_result ? 0 : 1) * run;
    if (result >= count || row >= rows)
        return;
    int2 place = conv_result_place(&pass, first + result);
    int3 tap = conv_row_tap(&pass.filter, row);
    int step = by_result ? 1 : count;
    patches += row * step + result * (by_result ? rows : 1);
    for (int i = 0; i < run && row + i < rows; i++)
        patches[i * step] = conv_patch_value(&pass, input, place, (int3)(tap.xy, tap.z + i));
}

/* Adds the bias too. A result's channels start every `pitch` floats of `products`. */
kernel void conv_finish_products(ConvPass pass, int first, int count, const global float *products, int pitch,
                                 const global float *parameters, const global float *addend,
                                 global float *output) {
    int result = pixel_column(), channels = pass.filter.out_channels;
    if (result >= count || get_global_id(1) > 0)
        return;
    int2 place = conv_result_place(&pass, first + result);
    for (int c = first_channel(); c < channels; c += CHANNEL_BLOCK) {
        Channels sum = load_channels(products + result * pitch + c, channels - c);
        conv_finish(&pass, sum + conv_bias(&pass.filter, parameters, c), place.x, place.y, c, parameters,
                    addend, output);
    }
}
