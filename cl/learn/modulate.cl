/* The share of a coarse position in one of the four fine ones that it reaches. */
static inline float enlarge_share(int coarse, int fine, int fine_size) {
    if (fine / 2 != coarse)
        return CONTROL_FAR_SHARE;
    return fine == 0 || fine == fine_size - 1 ? 1 : 1 - CONTROL_FAR_SHARE;
}

/* Each pixel of the control tensor gathers from the 4x4 that it reaches. The size is view/modulate's. */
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
                Channels part = enlarge_share(x, fine_x, width) * enlarge_share(y, fine_y, height) *
                                load_channels(output_gradient + index, remaining);
                gain += part * load_channels(input + index, remaining);
                offset += part;
            }
        update_channels(gain, gradient + c, remaining, accumulate);
        update_channels(offset, gradient + channels + c, remaining, accumulate);
    }
}
