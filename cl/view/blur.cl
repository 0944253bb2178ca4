#define BLUR_REACH_SIGMAS 3.5f
#define BLUR_MIN_SIGMA_PX 0.15f /* below this, a neighbour's weight is under 1e-9 */

/* One axis of a Gaussian whose sigma grows by `slope` with each pixel beyond the fovea. */
kernel void blur_axis(global const uchar *from, global uchar *to, int width, int height, float gaze_x,
                      float gaze_y, float fovea, float slope, int step_x, int step_y) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float dx = x + 0.5f - gaze_x, dy = y + 0.5f - gaze_y;
    float sigma = slope * (sqrt(dx * dx + dy * dy) - fovea);
    float4 sum = picture_at(from, width, height, x, y);
    float total = 1;
    if (sigma > BLUR_MIN_SIGMA_PX) {
        // Successive weights differ by a ratio that itself shrinks by a constant factor.
        float ratio = exp(-0.5f / (sigma * sigma)), shrink = ratio * ratio, weight = 1;
        for (int i = 1; i <= (int)(BLUR_REACH_SIGMAS * sigma) + 1; i++) {
            weight *= ratio;
            ratio *= shrink;
            sum += weight * (picture_at(from, width, height, x - i * step_x, y - i * step_y) +
                             picture_at(from, width, height, x + i * step_x, y + i * step_y));
            total += 2 * weight;
        }
    }
    picture_store(to, y * width + x, sum / total);
}
