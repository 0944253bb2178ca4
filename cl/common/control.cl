/* Bilinear enlargement by two reads a fine position's own coarse one, and this neighbour of it. */
#define ENLARGE_NEIGHBOUR_SHARE 0.25f

static inline int enlarge_neighbour(int fine, int coarse_size) {
    int neighbour = fine / 2 + (fine % 2 ? 1 : -1);
    return neighbour < 0 || neighbour >= coarse_size ? fine / 2 : neighbour;
}

/* The enlarged control tensor at (x, y) of the fine grid. `control` points at the channel to read. */
static inline Channels enlarge_control(const global float *control, int x, int y, int width, int height,
                                       int channels, int remaining) {
    int pixel = 2 * channels;
    int own_x = x / 2 * pixel, other_x = enlarge_neighbour(x, width / 2) * pixel;
    const global float *own_row = control + y / 2 * (width / 2) * pixel;
    const global float *other_row = control + enlarge_neighbour(y, height / 2) * (width / 2) * pixel;
    float other = ENLARGE_NEIGHBOUR_SHARE, own = 1 - other;
    return own * own * load_channels(own_row + own_x, remaining) +
           own * other *
               (load_channels(own_row + other_x, remaining) + load_channels(other_row + own_x, remaining)) +
           other * other * load_channels(other_row + other_x, remaining);
}
