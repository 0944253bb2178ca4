/* Helpers for the kernels that follow. A picture is three bytes a pixel, with one spare byte at its end;
 * a window is one float4 a pixel, with colour in [0, 1]. */

/* A CPU driver may turn the built-in floor into a call. */
static inline int floor_int(float value) {
    int truncated = (int)value;
    return truncated - (value < truncated);
}

static inline float ramp(float value, float start, float end) {
    float share = (value - start) / (end - start);
    return WITHIN(share, 0.0f, 1.0f);
}

static inline float ease(float share) {
    return share * share * (3 - 2 * share);
}

static inline float sum3(float4 v) {
    return v.x + v.y + v.z;
}

static inline float sum4(float4 v) {
    return v.x + v.y + v.z + v.w;
}

static inline float inner(float2 a, float2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline float root(float value) {
    return sqrt(GREATER(value, 0.0f));
}

/* A quad is four pixels of a window, as one float16. This gives each of them the same four values. */
static inline float16 each_pixel(float4 v) {
    return (float16)(v, v, v, v);
}

static inline uint8 hash8(uint8 bits) {
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}

/* Random bits for eight lattice points. */
static inline uint8 hash_points(int8 x, int8 y, uint seed) {
    return hash8(hash8(as_uint8(x) + seed) + as_uint8(y));
}

/* From the high 16 bits. */
static inline bool happens(uint bits, float chance) {
    return bits >> 16 < chance * 65536;
}

/* In [-1, 1), from the low 16 bits. */
static inline float8 signed_noise(uint8 bits) {
    return convert_float8(as_int8(bits & 0xffffu)) / 32768 - 1;
}

static inline float eccentricity_at(const Ring *ring, float x, float y) {
    float dx = x - ring->gaze_x, dy = y - ring->gaze_y;
    return ring->uniform > 0 ? ring->uniform : effective_eccentricity(sqrt(dx * dx + dy * dy), ring->fovea);
}

/* Defines NAME, which reads a grid of TYPE at (x, y) in cells, where the first cell's centre is 0.5. */
#define DEFINE_BILINEAR(NAME, TYPE)                                                                          \
    static inline TYPE NAME(global const TYPE *cells, int columns, int rows, float x, float y) {             \
        x = WITHIN(x - 0.5f, 0.0f, columns - 1.0f);                                                          \
        y = WITHIN(y - 0.5f, 0.0f, rows - 1.0f);                                                             \
        int left = (int)x, top = (int)y, right = LESSER(left + 1, columns - 1);                              \
        global const TYPE *above = cells + top * columns,                                                    \
                          *below = cells + LESSER(top + 1, rows - 1) * columns;                              \
        TYPE upper = above[left] + (above[right] - above[left]) * (x - left);                                \
        TYPE lower = below[left] + (below[right] - below[left]) * (x - left);                                \
        return upper + (lower - upper) * (y - top);                                                          \
    }
DEFINE_BILINEAR(bilinear8, float8)
DEFINE_BILINEAR(bilinear16, float16)
