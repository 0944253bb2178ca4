/* The gradients of view/modulate. Sizes are those of its input. */

kernel void modulate_input_gradient(const global float *output_gradient, const global float *control,
                                    global float *gradient, int accumulate, int width, int height,
                                    int channels) {
    int x = pixel_column(), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int pixel = (y * width + x) * channels;
    for (int c = first_channel(); c < channels; c += CHANNEL_BLOCK) {
        int remaining = channels - c;
        Channels gain = enlarge_control(control + c, x, y, width, height, channels, remaining);
        update_channels(load_channels(output_gradient + pixel + c, remaining) * (1 + gain),
                        gradient + pixel + c, remaining, accumulate);
    }
}

/* The share of a coarse position in a fine one. */
static inline float enlarge_share(int coarse, int fine, int coarse_size) {
    return (fine / 2 == coarse) * (1 - ENLARGE_NEIGHBOUR_SHARE) +
           (enlarge_neighbour(fine, coarse_size) == coarse) * ENLARGE_NEIGHBOUR_SHARE;
}

/* Each pixel of the control tensor gathers from the 4x4 that it reaches. */
kernel void modulate_control_gradient(const global float *output_gradient, const global float *input,
                                      global float *gradient, int accumulate, int width, int height,
                                      int channels) {
    int x = pixel_column(), y = get_global_id(1);
    if (x >= width / 2 || y >= height / 2)
        return;
    gradient += (y * (width / 2) + x) * 2 * channels;
    for (int c = first_channel(); c < channels; c += CHANNEL_BLOCK) {
        int remaining = channels - c;
        Channels gain = 0, offset = 0;
        for (int fine_y = y ? 2 * y - 1 : 0; fine_y <= 2 * y + 2 && fine_y < height; fine_y++)
            for (int fine_x = x ? 2 * x - 1 : 0; fine_x <= 2 * x + 2 && fine_x < width; fine_x++) {
                int index = (fine_y * width + fine_x) * channels + c;
                Channels part = enlarge_share(x, fine_x, width / 2) * enlarge_share(y, fine_y, height / 2) *
                                load_channels(output_gradient + index, remaining);
                gain += part * load_channels(input + index, remaining);
                offset += part;
            }
        update_channels(gain, gradient + c, remaining, accumulate);
        update_channels(offset, gradient + channels + c, remaining, accumulate);
    }
}
