/* The 2x2 fine values that lie between four coarse ones. `places` are the indices of those four. */
INLINED void enlarge_square(const global float *control, int4 places, int remaining, Channels fine[2][2]) {
    Channels upper_left = load_channels(control + places.s0, remaining);
    Channels upper_right = load_channels(control + places.s1, remaining);
    Channels lower_left = load_channels(control + places.s2, remaining);
    Channels lower_right = load_channels(control + places.s3, remaining);
#pragma unroll
    for (int y = 0; y < 2; y++) {
        float lower_share = y ? 1 - CONTROL_FAR_SHARE : CONTROL_FAR_SHARE;
        Channels left = upper_left + lower_share * (lower_left - upper_left);
        Channels right = upper_right + lower_share * (lower_right - upper_right);
        fine[y][0] = left + CONTROL_FAR_SHARE * (right - left);
        fine[y][1] = right - CONTROL_FAR_SHARE * (right - left);
    }
}

typedef struct {
    const global float *input, *control;
    global float *output;
    int width, height, channels, with_offset, accumulate;
} Modulation;

INLINED void modulate_square(Modulation m, int2 corner, int4 places, int channel, int remaining) {
    Channels gains[2][2], offsets[2][2];
    enlarge_square(m.control + channel, places, remaining, gains);
    enlarge_square(m.control + m.channels + channel, places, remaining, offsets);
#pragma unroll
    for (int i = 0; i < 4; i++) {
        int x = corner.x + i % 2, y = corner.y + i / 2;
        if (x < 0 || x >= m.width || y < 0 || y >= m.height)
            continue;
        int index = (y * m.width + x) * m.channels + channel;
        Channels value = load_channels(m.input + index, remaining);
        value += value * gains[i / 2][i % 2];
        update_channels(m.with_offset ? value + offsets[i / 2][i % 2] : value, m.output + index, remaining,
                        m.accumulate);
    }
}

/* A work-item for each corner of the control's pixels. Without the offset, this is its own input's gradient.
 */
kernel void modulate(const global float *input, const global float *control, global float *output, int width,
                     int height, int channels, int with_offset, int accumulate) {
    int x = pixel_column(), y = get_global_id(1), columns = width / 2, rows = height / 2;
    if (x > columns || y > rows)
        return;
    int left = x ? x - 1 : 0, right = x < columns ? x : x - 1;
    int upper = (y ? y - 1 : 0) * columns, lower = (y < rows ? y : y - 1) * columns;
    int4 places = (int4)(upper + left, upper + right, lower + left, lower + right) * 2 * channels;
    int2 corner = 2 * (int2)(x, y) - 1;
    Modulation m = {input, control, output, width, height, channels, with_offset, accumulate};
    int c = first_channel();
    for (; c + CHANNEL_BLOCK <= channels; c += CHANNEL_BLOCK) // whole blocks compile to code without tests
        modulate_square(m, corner, places, c, CHANNEL_BLOCK);
    if (c < channels)
        modulate_square(m, corner, places, c, channels - c);
}
