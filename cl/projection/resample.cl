/* Between a picture and what its model sees. Pictures are three bytes a pixel, with one spare byte at the
 * end; colours are in levels, and their fourth value means nothing. */

static inline float4 load_pixel(global const uchar *picture, int index) {
    return convert_float4(vload4(0, picture + 3 * index));
}

/* A work-item has RUN_PX neighbours in a row, and finds their places and weights together. Each pixel alone
 * would leave a CPU waiting on one long chain of results. */
typedef struct {
    float8 x, y;
} Places;

#define RUN_OFFSETS ((float8)(0, 1, 2, 3, 4, 5, 6, 7))

/* For each place along one axis: the sample at or before it, and Catmull-Rom weights from the one before
 * that. */
typedef struct {
    int first[RUN_PX];
    float weights[4][RUN_PX];
} Taps;

static inline void find_taps(float8 place, int side, Taps *taps) {
    place = WITHIN(place - 0.5f, (float8)0, (float8)(side - 1));
    int8 first = convert_int8(place);
    float8 t = place - convert_float8(first);
    vstore8(first, 0, taps->first);
    vstore8(CUBIC_FAR(1 + t), 0, taps->weights[0]);
    vstore8(CUBIC_NEAR(t), 0, taps->weights[1]);
    vstore8(CUBIC_NEAR(1 - t), 0, taps->weights[2]);
    vstore8(CUBIC_FAR(2 - t), 0, taps->weights[3]);
}

/* Four neighbours from `left` on, packed. Beyond the edge, the edge repeats. */
static inline uchar16 load_run(global const uchar *row, int width, int left) {
    if (left >= 0 && left + 5 < width)
        return vload16(0, row + 3 * left);
    int4 x = left + (int4)(0, 1, 2, 3);
    x = 3 * WITHIN(x, (int4)0, (int4)(width - 1));
    return (uchar16)(vload3(0, row + x.s0), vload3(0, row + x.s1), vload3(0, row + x.s2),
                     vload3(0, row + x.s3), (uchar4)0);
}

/* Bicubic at the `i`th place, held within the four nearest pixels so that edges get no halo. */
INLINED float4 colour_at(global const uchar *picture, const Mesh *mesh, const Taps *across, const Taps *down,
                         int i) {
    int width = mesh->other_width, last = mesh->other_height - 1, left = across->first[i] - 1,
        top = down->first[i];
    uchar16 a = load_run(picture + 3 * width * GREATER(top - 1, 0), width, left);
    uchar16 b = load_run(picture + 3 * width * top, width, left);
    uchar16 c = load_run(picture + 3 * width * LESSER(top + 1, last), width, left);
    uchar16 d = load_run(picture + 3 * width * LESSER(top + 2, last), width, left);
    float16 run = (convert_float16(a) * down->weights[0][i] + convert_float16(b) * down->weights[1][i]) +
                  (convert_float16(c) * down->weights[2][i] + convert_float16(d) * down->weights[3][i]);
    float4 colour = (run.s0123 * across->weights[0][i] + run.s3456 * across->weights[1][i]) +
                    (run.s6789 * across->weights[2][i] + run.s9abc * across->weights[3][i]);
    uchar16 low = LESSER(b, c), high = GREATER(b, c);
    float4 least = convert_float4(LESSER(low.s3456, low.s6789)),
           most = convert_float4(GREATER(high.s3456, high.s6789));
    return WITHIN(colour, least, most);
}

/* Where a run of pixels lies in the other picture: their centres, and the sides of one of them. */
typedef struct {
    Places centres;
    float2 across, down;
} Footprint;

static inline Footprint footprint_of(global const float2 *nodes, const Mesh *mesh, int run, int y) {
    global const float2 *above = nodes + y / mesh->step * mesh->columns + run * RUN_PX / mesh->step,
                        *below = above + mesh->columns;
    float share = (y % mesh->step + 0.5f) / mesh->step;
    float2 left = above[0] + (below[0] - above[0]) * share, right = above[1] + (below[1] - above[1]) * share;
    float2 across = (right - left) / mesh->step;
    float8 x = run * RUN_PX % mesh->step + 0.5f + RUN_OFFSETS;
    return (Footprint){
        {left.x + across.x * x, left.y + across.y * x}, across, (below[0] - above[0]) / mesh->step};
}

static inline int taps_along(float2 side) {
    float taps = sqrt(side.x * side.x + side.y * side.y) + 0.5f;
    return (int)WITHIN(taps, 1.0f, MAX_TAPS);
}

/* Each pixel is the mean of the `density` by `density` that it covers. */
kernel void shrink(global const uchar *picture, global uchar *twin, int width, int height, int twin_width,
                   int twin_height, float density) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= twin_width || y >= twin_height)
        return;
    float left = LESSER(x * density, width - 1.0f), right = LESSER((x + 1) * density, (float)width);
    float top = LESSER(y * density, height - 1.0f), bottom = LESSER((y + 1) * density, (float)height);
    float4 sum = 0;
    for (int row = (int)top; row < bottom; row++)
        for (int column = (int)left; column < right; column++)
            sum += load_pixel(picture, row * width + column) *
                   ((LESSER(column + 1.0f, right) - GREATER((float)column, left)) *
                    (LESSER(row + 1.0f, bottom) - GREATER((float)row, top)));
    picture_store(twin, y * twin_width + x, sum / ((right - left) * (bottom - top)));
}

/* Each pixel is the mean of its footprint in the picture. For a run outside the picture one tap is enough. */
kernel void project(global const uchar *picture, global const float2 *nodes, global uchar *field, Mesh mesh) {
    int run = get_global_id(0), y = get_global_id(1), count = LESSER(RUN_PX, mesh.width - run * RUN_PX);
    if (run * RUN_PX >= mesh.width || y >= mesh.height)
        return;
    Footprint foot = footprint_of(nodes, &mesh, run, y);
    Places at = foot.centres;
    bool inside =
        any(at.x >= 0 & at.x <= (float)mesh.other_width & at.y >= 0 & at.y <= (float)mesh.other_height);
    int columns = inside ? taps_along(foot.across) : 1, rows = inside ? taps_along(foot.down) : 1;
    float4 sums[RUN_PX] = {0};
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            float2 offset =
                foot.across * ((column + 0.5f) / columns - 0.5f) + foot.down * ((row + 0.5f) / rows - 0.5f);
            Taps across, down;
            find_taps(at.x + offset.x, mesh.other_width, &across);
            find_taps(at.y + offset.y, mesh.other_height, &down);
            for (int i = 0; i < count; i++)
                sums[i] += colour_at(picture, &mesh, &across, &down, i);
        }
    float share = 1.0f / (columns * rows);
    for (int i = 0; i < count; i++)
        picture_store(field, y * mesh.width + run * RUN_PX + i, sums[i] * share);
}

/* Adds what the model's input lacked of the picture's own colour, unless the model has changed the place. */
static inline float4 with_detail(float4 own, float4 before, float4 after, float beyond) {
    float4 change = (after - before) * (after - before);
    float kept = 1 - sqrt((change.x + change.y + change.z) / 3) / DETAIL_GONE_LEVELS;
    return beyond <= FOVEA_MARGIN_PX
               ? own
               : after + (own - before) * (GREATER(kept, 0.0f) * (1 - beyond / DETAIL_FADE_PX));
}

/* The model turned `shown` into `seen`. Maps that back onto the picture. A negative `fovea` is none. */
kernel void restore(global const uchar *picture, global const uchar *shown, global const uchar *seen,
                    global const float2 *nodes, global uchar *glance, Mesh mesh, float gaze_x, float gaze_y,
                    float fovea) {
    int run = get_global_id(0), y = get_global_id(1), count = LESSER(RUN_PX, mesh.width - run * RUN_PX);
    if (run * RUN_PX >= mesh.width || y >= mesh.height)
        return;
    Places at = footprint_of(nodes, &mesh, run, y).centres;
    Taps across, down;
    find_taps(at.x, mesh.other_width, &across);
    find_taps(at.y, mesh.other_height, &down);
    float beyond[RUN_PX];
    vstore8(sqrt((at.x - gaze_x) * (at.x - gaze_x) + (at.y - gaze_y) * (at.y - gaze_y)) - fovea, 0, beyond);
    for (int i = 0, index = y * mesh.width + run * RUN_PX; i < count; i++, index++) {
        float4 colour = colour_at(seen, &mesh, &across, &down, i);
        if (fovea >= 0 && beyond[i] < DETAIL_FADE_PX)
            colour = with_detail(load_pixel(picture, index), colour_at(shown, &mesh, &across, &down, i),
                                 colour, beyond[i]);
        picture_store(glance, index, colour);
    }
}
