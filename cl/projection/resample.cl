/* Between a picture and what its model sees. Pictures are three bytes a pixel, with one spare byte at the
 * end; colours are in levels, and their fourth value means nothing. */

/* A CPU driver may turn the built-in min and max into calls. */
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) > (b) ? (a) : (b))
#define BETWEEN(value, low, high) LEAST(MOST(value, low), high)

static inline float4 load_pixel(global const uchar *picture, int index) {
    return convert_float4(vload4(0, picture + 3 * index));
}

static inline void store_pixel(global uchar *picture, int index, float4 levels) {
    int4 rounded = convert_int4(levels + 0.5f);
    rounded = BETWEEN(rounded, (int4)0, (int4)255);
    picture[3 * index] = rounded.x;
    picture[3 * index + 1] = rounded.y;
    picture[3 * index + 2] = rounded.z;
}

/* Catmull-Rom weights of four samples around a point at `t` between the middle two. */
static inline float4 cubic_weights(float t) {
    return (((float4)(-0.5f, 1.5f, -1.5f, 0.5f) * t + (float4)(1, -2.5f, 2, -0.5f)) * t +
            (float4)(-0.5f, 0, 0.5f, 0)) *
               t +
           (float4)(0, 1, 0, 0);
}

/* Four neighbours from `left` on, packed. Beyond the edge, the edge repeats. */
static inline uchar16 load_run(global const uchar *row, int width, int left) {
    if (left >= 0 && left + 5 < width)
        return vload16(0, row + 3 * left);
    int4 x = left + (int4)(0, 1, 2, 3);
    x = 3 * BETWEEN(x, (int4)0, (int4)(width - 1));
    return (uchar16)(vload3(0, row + x.s0), vload3(0, row + x.s1), vload3(0, row + x.s2),
                     vload3(0, row + x.s3), (uchar4)0);
}

/* Bicubic, held within the four nearest pixels so that edges get no halo. */
static inline __attribute__((always_inline)) float4 colour_at(global const uchar *picture, int width,
                                                              int height, float2 at) {
    float x = BETWEEN(at.x - 0.5f, 0.0f, width - 1.0f), y = BETWEEN(at.y - 0.5f, 0.0f, height - 1.0f);
    int left = (int)x, top = (int)y;
    uchar16 a = load_run(picture + 3 * width * MOST(top - 1, 0), width, left - 1);
    uchar16 b = load_run(picture + 3 * width * top, width, left - 1);
    uchar16 c = load_run(picture + 3 * width * LEAST(top + 1, height - 1), width, left - 1);
    uchar16 d = load_run(picture + 3 * width * LEAST(top + 2, height - 1), width, left - 1);
    float4 down = cubic_weights(y - top), across = cubic_weights(x - left);
    float16 run = convert_float16(a) * down.s0 + convert_float16(b) * down.s1 + convert_float16(c) * down.s2 +
                  convert_float16(d) * down.s3;
    float4 colour =
        run.s0123 * across.s0 + run.s3456 * across.s1 + run.s6789 * across.s2 + run.s9abc * across.s3;
    uchar16 low = LEAST(b, c), high = MOST(b, c);
    float4 least = convert_float4(LEAST(low.s3456, low.s6789)),
           most = convert_float4(MOST(high.s3456, high.s6789));
    return BETWEEN(colour, least, most);
}

/* Where a pixel lies in the other picture: its centre, and its sides there. */
typedef struct {
    float2 centre, across, down;
} Footprint;

static inline Footprint footprint_of(global const float2 *nodes, const Mesh *mesh, int x, int y) {
    float per_px = 1.0f / mesh->step;
    float2 cells = (float2)(x + 0.5f, y + 0.5f) * per_px;
    int column = (int)cells.x, row = (int)cells.y;
    float2 within = cells - (float2)(column, row);
    global const float2 *above = nodes + row * mesh->columns + column, *below = above + mesh->columns;
    float2 upper = above[1] - above[0], lower = below[1] - below[0];
    float2 top = above[0] + upper * within.x, down = below[0] + lower * within.x - top;
    return (Footprint){top + down * within.y, (upper + (lower - upper) * within.y) * per_px, down * per_px};
}

static inline float norm(float2 v) {
    return sqrt(v.x * v.x + v.y * v.y);
}

static inline int taps_along(float2 side) {
    float taps = norm(side) + 0.5f;
    return (int)BETWEEN(taps, 1.0f, MAX_TAPS);
}

/* Each pixel is the mean of the `density` by `density` that it covers. */
kernel void shrink(global const uchar *picture, global uchar *twin, int width, int height, int twin_width,
                   int twin_height, float density) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= twin_width || y >= twin_height)
        return;
    float left = LEAST(x * density, width - 1.0f), right = LEAST((x + 1) * density, (float)width);
    float top = LEAST(y * density, height - 1.0f), bottom = LEAST((y + 1) * density, (float)height);
    float4 sum = 0;
    for (int row = (int)top; row < bottom; row++)
        for (int column = (int)left; column < right; column++)
            sum += load_pixel(picture, row * width + column) *
                   ((LEAST(column + 1.0f, right) - MOST((float)column, left)) *
                    (LEAST(row + 1.0f, bottom) - MOST((float)row, top)));
    store_pixel(twin, y * twin_width + x, sum / ((right - left) * (bottom - top)));
}

/* Each pixel is the mean of its footprint in the picture. Outside the picture one tap is enough. */
kernel void project(global const uchar *picture, global const float2 *nodes, global uchar *field, Mesh mesh) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= mesh.width || y >= mesh.height)
        return;
    Footprint foot = footprint_of(nodes, &mesh, x, y);
    bool inside = foot.centre.x >= 0 && foot.centre.x <= mesh.other_width && foot.centre.y >= 0 &&
                  foot.centre.y <= mesh.other_height;
    int columns = inside ? taps_along(foot.across) : 1, rows = inside ? taps_along(foot.down) : 1;
    float4 sum = 0;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            sum += colour_at(picture, mesh.other_width, mesh.other_height,
                             foot.centre + foot.across * ((column + 0.5f) / columns - 0.5f) +
                                 foot.down * ((row + 0.5f) / rows - 0.5f));
    store_pixel(field, y * mesh.width + x, sum / (columns * rows));
}

/* The model turned `shown` into `seen`. Maps that back onto the picture, and near the fovea adds the detail
 * that `shown` lacked. A negative `fovea` is none. */
kernel void restore(global const uchar *picture, global const uchar *shown, global const uchar *seen,
                    global const float2 *nodes, global uchar *glance, Mesh mesh, float gaze_x, float gaze_y,
                    float fovea) {
    int x = get_global_id(0), y = get_global_id(1), index = y * mesh.width + x;
    if (x >= mesh.width || y >= mesh.height)
        return;
    float2 at = footprint_of(nodes, &mesh, x, y).centre;
    float beyond = fovea < 0 ? INFINITY : norm(at - (float2)(gaze_x, gaze_y)) - fovea;
    float4 colour = colour_at(seen, mesh.other_width, mesh.other_height, at);
    if (beyond < DETAIL_FADE_PX) {
        float4 own = load_pixel(picture, index);
        float4 before = colour_at(shown, mesh.other_width, mesh.other_height, at);
        float4 change = colour - before;
        float kept = 1 - sqrt((change.x * change.x + change.y * change.y + change.z * change.z) / 3) /
                             DETAIL_GONE_LEVELS;
        colour += (own - before) * (MOST(kept, 0.0f) * (1 - beyond / DETAIL_FADE_PX));
        colour = beyond <= FOVEA_MARGIN_PX ? own : colour;
    }
    store_pixel(glance, index, colour);
}
