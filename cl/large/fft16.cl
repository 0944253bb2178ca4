/* A transform of 16 complex values in registers. Every index and angle is a constant once it is unrolled. */

/* x + iy. It is no struct on a GPU, since rusticl garbles those on their way to local memory. */
#if GPU_SHAPE
typedef float2 Complex;
#else
typedef struct {
    Channels x, y;
} Complex;
#endif

INLINED Complex complex_of(Channels x, Channels y) {
    Complex z;
    z.x = x;
    z.y = y;
    return z;
}

enum { TURN = 64, QUARTER_TURN = TURN / 4 }; /* the unit of angles */

constant float QUARTER_COSINES[QUARTER_TURN + 1] = {
    1.000000000f, 0.995184727f, 0.980785280f, 0.956940336f, 0.923879533f, 0.881921264f,
    0.831469612f, 0.773010453f, 0.707106781f, 0.634393284f, 0.555570233f, 0.471396737f,
    0.382683432f, 0.290284677f, 0.195090322f, 0.098017140f, 0.000000000f};

/* a + sign * b */
INLINED Complex combined(Complex a, float sign, Complex b) {
    return complex_of(a.x + sign * b.x, a.y + sign * b.y);
}

/* Between two of these, a forward transform is an inverse one, and a rotation goes the other way. */
INLINED Complex swapped(Complex z) {
    return complex_of(z.y, z.x);
}

/* Clockwise, by less than three quarters of a turn. */
INLINED Complex rotated(Complex z, int angle) {
    if (angle >= 2 * QUARTER_TURN)
        z = complex_of(-z.x, -z.y);
    else if (angle >= QUARTER_TURN)
        z = complex_of(z.y, -z.x);
    angle %= QUARTER_TURN;
    if (!angle)
        return z;
    float cosine = QUARTER_COSINES[angle], sine = QUARTER_COSINES[QUARTER_TURN - angle];
    return complex_of(z.x * cosine + z.y * sine, z.y * cosine - z.x * sine);
}

INLINED void fft4(const Complex in[4], Complex out[4]) {
    Complex even_sum = combined(in[0], 1, in[2]), even_difference = combined(in[0], -1, in[2]);
    Complex odd_sum = combined(in[1], 1, in[3]);
    Complex odd_difference = rotated(combined(in[1], -1, in[3]), QUARTER_TURN);
    out[0] = combined(even_sum, 1, odd_sum);
    out[1] = combined(even_difference, 1, odd_difference);
    out[2] = combined(even_sum, -1, odd_sum);
    out[3] = combined(even_difference, -1, odd_difference);
}

/* Value n is rotated by n times `twist_in` first, and result k by k times `twist_out` afterwards. */
INLINED void fft16(Complex z[16], int twist_in, int twist_out) {
    Complex between[4][4];
#pragma unroll
    for (int n = 0; n < 4; n++) {
        Complex in[4], out[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            in[i] = rotated(z[n + 4 * i], (n + 4 * i) * twist_in);
        fft4(in, out);
#pragma unroll
        for (int k = 0; k < 4; k++)
            between[k][n] = rotated(out[k], n * k * (TURN / 16));
    }
#pragma unroll
    for (int k = 0; k < 4; k++) {
        Complex out[4];
        fft4(between[k], out);
#pragma unroll
        for (int i = 0; i < 4; i++)
            z[k + 4 * i] = rotated(out[i], (k + 4 * i) * twist_out);
    }
}
