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

kernel void fgn_apply(global const float *output, global float4 *seen, int count) {
    if (linear_id() >= count)
        return;
    float4 made = (float4)(0.5f + FGN_OUTPUT_GAIN * vload3(linear_id(), output), 0);
    seen[linear_id()] = WITHIN(made, (float4)0, (float4)1);
}

/* Copies the pixels of `part`, which lies within the window. Those of the fovea come from `kept`, unless it
 * is null. */
kernel void fgn_store(global const float4 *seen, global const float4 *kept, Ring window, Ring part,
                      global uchar *glance, int glance_width) {
    if (get_global_id(0) >= part.width || get_global_id(1) >= part.height)
        return;
    int x = part.left - window.left + get_global_id(0), y = part.top - window.top + get_global_id(1);
    global const float4 *source = kept && fgn_mask_at(&window, x, y) == 0 ? kept : seen;
    picture_store(glance, (window.top + y) * glance_width + window.left + x,
                  255 * source[y * window.width + x]);
}
