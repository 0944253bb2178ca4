/* The moments of a cell or window. Statistics, their weights and gradients reuse these structs.
 *
 * Each level has a map of float4 "tones": (low-pass luminance, three unoriented opponent bands) in an octave,
 * and (high-pass luminance, three opponent colours) at the pixel level. An octave also has a map of float16
 * "bands": four complex oriented responses, then their four parents.
 */

#define MAGNITUDE_EPSILON 1e-7f /* squared intensity */

enum { LOWPASS_LAGS = 10, MAGNITUDE_LAGS = 6 };

/* From a sample back to its partner, in samples of the octave. */
static constant int2 lowpass_lags[LOWPASS_LAGS] = {{1, 0}, {0, 1}, {1, 1},  {-1, 1}, {2, 0},
                                                   {0, 2}, {2, 2}, {-2, 2}, {3, 0},  {0, 3}};
static constant int2 magnitude_lags[MAGNITUDE_LAGS] = {{2, 0}, {0, 2}, {2, 2}, {-2, 2}, {4, 0}, {0, 4}};

/* Central moments of tones: raw powers would cancel in float32. */
typedef struct {
    float4 mean, second, cross, third, fourth;
} Marginals;

/* The derivative by a sample's tones, as a cubic in their offset from `centre`. */
typedef struct {
    float4 centre, level, linear, cross, square, cube;
} Slope;

/* Plain means over an octave's samples. Eight magnitudes are the bands' and then the parents'. */
typedef struct {
    float8 magnitudes;
    float8 magnitude_by_magnitudes[ORIENTATIONS];
    float8 real_by_doubled[ORIENTATIONS];
    float8 doubled_squares;
    float4 real_by_reals[ORIENTATIONS];
    float4 magnitude_by_partner[MAGNITUDE_LAGS];
    float4 partner_magnitude[MAGNITUDE_LAGS];
    float4 parent_squares;
    float lowpass_differences[LOWPASS_LAGS + 2]; /* squared; the spare two fill the last vector */
} Products;

typedef struct {
    float8 real, imaginary, magnitudes;
    float8 doubled; /* the parents at twice their phase: four real parts, then four imaginary */
} Responses;

INLINED float squared(float value) {
    return value * value;
}

INLINED float16 central_moments_of(Marginals m) {
    return (float16)(m.second, m.cross, m.third, m.fourth);
}

INLINED Marginals marginals_of(float4 mean, float16 central) {
    return (Marginals){mean, central.s0123, central.s4567, central.s89ab, central.scdef};
}

/* `cross` pairs each opponent channel with the one before it. */
INLINED float4 previous_channel(float4 tones) {
    return tones.xwyz;
}

INLINED float4 next_channel(float4 tones) {
    return tones.xzwy;
}

INLINED float lane(float4 vector, int index) {
    return index == 0 ? vector.x : index == 1 ? vector.y : index == 2 ? vector.z : vector.w;
}

INLINED float4 folded(float8 vector) {
    return vector.lo + vector.hi;
}

/* The sum of each argument's lanes. */
INLINED float4 lane_sums(float4 a, float4 b, float4 c, float4 d) {
    float8 pairs = (float8)(a.even, b.even, c.even, d.even) + (float8)(a.odd, b.odd, c.odd, d.odd);
    return pairs.even + pairs.odd;
}

INLINED float4 magnitudes_of(float8 complex_values) {
    float8 squares = complex_values * complex_values;
    return sqrt(squares.even + squares.odd + MAGNITUDE_EPSILON);
}

/* Doubling a parent's phase makes it advance across an edge at the same rate as the band's. */
INLINED Responses responses_of(float16 bands, float4 band_magnitudes) {
    Responses r = {bands.even, bands.odd, (float8)(band_magnitudes, magnitudes_of(bands.hi))};
    float4 x = r.real.hi, y = r.imaginary.hi;
    r.doubled = (float8)(x * x - y * y, 2 * x * y) / (float8)(r.magnitudes.hi, r.magnitudes.hi);
    return r;
}

INLINED float4 slope_at(Slope slope, float4 tones) {
    float4 u = tones - slope.centre;
    return slope.level + u * (slope.linear + u * (slope.square + u * slope.cube)) +
           slope.cross * previous_channel(u) + next_channel(slope.cross * u);
}

INLINED bool is_inside(Extent extent, int x, int y) {
    return (uint)x < (uint)extent.width && (uint)y < (uint)extent.height;
}

INLINED int cells_along(int samples, int halvings) {
    return ((samples << halvings) + CELL_PX - 1) / CELL_PX;
}

/* The samples of a cell that lie in the picture, along one axis of a level that has `samples` there. */
INLINED int cell_span(int cell, int samples, int halvings) {
    int side = CELL_PX >> halvings, rest = samples - cell * side;
    return rest < side ? rest : side;
}
