kernel void modulate(const global float *input, const global float *control, global float *output, int width,
                     int height, int channels) {
    int x = pixel_column(), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int pixel = (y * width + x) * channels;
    for (int c = first_channel(); c < channels; c += CHANNEL_BLOCK) {
        int remaining = channels - c;
        Channels gain = enlarge_control(control + c, x, y, width, height, channels, remaining);
        Channels offset = enlarge_control(control + channels + c, x, y, width, height, channels, remaining);
        store_channels(load_channels(input + pixel + c, remaining) * (1 + gain) + offset, output + pixel + c,
                       remaining);
    }
}
