kernel void pair_cut(global const float4 *window, global float4 *cut, JudgedPart part) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < part.width && y < part.height)
        cut[y * part.width + x] = window[(part.top + y) * part.window_width + part.left + x];
}

/* One work-item a column of the window: its weighted sum of absolute differences, and the gradient of all the
 * losses. `statistic_gradient` and `shape_slopes` may be null. */
kernel void pair_loss(global const float4 *cut, global const float4 *target,
                      global const float4 *statistic_gradient, global const float *shape_slopes,
                      global float4 *gradient, global float *column_sums, JudgedPart part, float pixel_scale,
                      float fovea_scale, float statistic_scale, float shape_scale) {
    int column = linear_id(), x = column - part.left;
    if (column >= part.window_width)
        return;
    float4 sum = 0;
    for (int row = 0; row < part.window_height; row++) {
        int y = row - part.top, index = y * part.width + x;
        float4 slope = 0;
        if (x >= 0 && x < part.width && y >= 0 && y < part.height) {
            float4 difference = cut[index] - target[index];
            float4 size = sqrt(difference * difference + PIXEL_LOSS_SOFTNESS * PIXEL_LOSS_SOFTNESS);
            float across = x + 0.5f - part.gaze_x, down = y + 0.5f - part.gaze_y;
            bool in_fovea = across * across + down * down <= part.fovea * part.fovea;
            float scale = pixel_scale + (in_fovea ? fovea_scale : 0);
            sum += scale * (size - PIXEL_LOSS_SOFTNESS);
            slope = scale * difference / size;
            if (statistic_gradient)
                slope += statistic_scale * statistic_gradient[index];
            if (shape_slopes)
                slope += shape_scale * shape_slopes[index];
        }
        gradient[row * part.window_width + column] = (float4)(slope.xyz, 0);
    }
    column_sums[column] = sum.x + sum.y + sum.z;
}
