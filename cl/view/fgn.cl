/* Around the paper's network. */

static inline float fgn_mask_at(const Ring *window, int x, int y) {
    float dx = x + 0.5f - window->gaze_x, dy = y + 0.5f - window->gaze_y;
    return fgn_mask(sqrt(dx * dx + dy * dy), window->fovea);
}

kernel void fgn_prepare(global const float4 *colours, global float4 *input, global float *masks,
                        Ring window) {
    int x = get_global_id(0), y = get_global_id(1), index = y * window.width + x;
    if (x >= window.width || y >= window.height)
        return;
    float mask = fgn_mask_at(&window, x, y);
    input[index] = (float4)((colours[index].xyz - 0.5f) * FGN_INPUT_GAIN, mask);
    masks[index] = mask;
}

/* The fourth value is one where the network made the pixel, and zero where the fovea kept it. */
kernel void fgn_apply(global const float4 *colours, global const float *output, global float4 *seen,
                      Ring window) {
    int x = get_global_id(0), y = get_global_id(1), index = y * window.width + x;
    if (x >= window.width || y >= window.height)
        return;
    float4 made = (float4)(0.5f + FGN_OUTPUT_GAIN * vload3(index, output), 1);
    seen[index] =
        fgn_mask_at(&window, x, y) > 0 ? WITHIN(made, (float4)0, (float4)1) : (float4)(colours[index].xyz, 0);
}

/* Copies the pixels from `first` up to `end`, which are places in the picture. */
kernel void fgn_store(global const float4 *seen, Ring window, global uchar *glance, int glance_width,
                      int first_x, int first_y, int end_x, int end_y) {
    int x = first_x + get_global_id(0), y = first_y + get_global_id(1);
    if (x < end_x && y < end_y)
        picture_store(glance, y * glance_width + x,
                      255 * seen[(y - window.top) * window.width + x - window.left]);
}
