/* In-place decimation in time on eight interleaved complex numbers at once. A work-group takes a line at a
 * time into scratch memory of its own: one work-item on a CPU, where the line stays in cache, and many on a
 * GPU, which share out the butterflies. */

#if GPU_SHAPE
#define FOR_EACH(i, count) for (int i = get_local_id(0); i < (count); i += FFT_GPU_GROUP)
#define FOR_EACH_PAIR(outer, outers, inner, inners)                                                          \
    for (int i = get_local_id(0), outer, inner;                                                              \
         outer = i / (inners), inner = i % (inners), outer < (outers); i += FFT_GPU_GROUP)
#define SYNCHRONISE() barrier(CLK_GLOBAL_MEM_FENCE)
#else
#define FOR_EACH(i, count) for (int i = 0; i < (count); i++)
#define FOR_EACH_PAIR(outer, outers, inner, inners) FOR_EACH(outer, outers) FOR_EACH(inner, inners)
#define SYNCHRONISE()
#endif

#define SIN_THIRD 0.8660254038f /* of a turn, as are the others */
#define COS_FIFTH 0.3090169944f
#define SIN_FIFTH 0.9510565163f
#define COS_TWO_FIFTHS -0.8090169944f
#define SIN_TWO_FIFTHS 0.5877852523f

#define TURNED_SIGNS ((float16)(-1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1))

/* v times i times a real factor. */
INLINE float16 turned(float16 v, float factor) {
    return v.s1032547698badcfe * (factor * TURNED_SIGNS);
}

/* The first pass has no table, since all its twiddle factors are one. */
INLINE float16 twiddled(float16 v, global const FftEntry *table, int turn) {
    return table ? v * table[turn].cosine + turned(v, table[turn].sine) : v;
}

INLINE void butterfly_2(global float16 *v, int span, global const FftEntry *table, int turn) {
    float16 a = v[0], b = twiddled(v[span], table, turn);
    v[0] = a + b;
    v[span] = a - b;
}

INLINE void butterfly_3(global float16 *v, int span, global const FftEntry *table, int turn) {
    float16 a = v[0], b = twiddled(v[span], table, turn), c = twiddled(v[2 * span], table, 2 * turn);
    float16 even = a - 0.5f * (b + c), odd = turned(b - c, SIN_THIRD);
    v[0] = a + (b + c);
    v[span] = even - odd;
    v[2 * span] = even + odd;
}

INLINE void butterfly_4(global float16 *v, int span, global const FftEntry *table, int turn) {
    float16 a = v[0], c = twiddled(v[2 * span], table, 2 * turn);
    float16 b = twiddled(v[span], table, turn), d = twiddled(v[3 * span], table, 3 * turn);
    float16 odd = turned(b - d, 1);
    v[0] = (a + c) + (b + d);
    v[span] = (a - c) - odd;
    v[2 * span] = (a + c) - (b + d);
    v[3 * span] = (a - c) + odd;
}

INLINE void butterfly_5(global float16 *v, int span, global const FftEntry *table, int turn) {
    float16 b = twiddled(v[span], table, turn), e = twiddled(v[4 * span], table, 4 * turn);
    float16 c = twiddled(v[2 * span], table, 2 * turn), d = twiddled(v[3 * span], table, 3 * turn);
    float16 a = v[0];
    float16 even_1 = a + COS_FIFTH * (b + e) + COS_TWO_FIFTHS * (c + d);
    float16 even_2 = a + COS_TWO_FIFTHS * (b + e) + COS_FIFTH * (c + d);
    float16 odd_1 = turned(b - e, SIN_FIFTH) + turned(c - d, SIN_TWO_FIFTHS);
    float16 odd_2 = turned(b - e, SIN_TWO_FIFTHS) - turned(c - d, SIN_FIFTH);
    v[0] = a + (b + e) + (c + d);
    v[span] = even_1 - odd_1;
    v[2 * span] = even_2 - odd_2;
    v[3 * span] = even_2 + odd_2;
    v[4 * span] = even_1 + odd_1;
}

/* Joins transforms of length `span` into ones `radix` times as long. */
INLINE void fft_pass(global float16 *line, int length, int span, int radix, global const FftEntry *table) {
    int blocks = length / (span * radix);
    FOR_EACH_PAIR(block, blocks, offset, span) {
        global float16 *first = line + block * span * radix + offset;
        if (radix == 4)
            butterfly_4(first, span, table, offset * blocks);
        else if (radix == 3)
            butterfly_3(first, span, table, offset * blocks);
        else if (radix == 2)
            butterfly_2(first, span, table, offset * blocks);
        else
            butterfly_5(first, span, table, offset * blocks);
    }
}

INLINE void load_line(global float16 *line, global const float4 *data, FftLines lines,
                      global const FftEntry *table) {
    int step = lines.lane_stride;
    FOR_EACH(i, lines.length) {
        global const float4 *from = data + i * lines.element_stride;
        line[table[i].position] =
            i < lines.inputs ? (float16)(from[0], from[step], from[2 * step], from[3 * step]) : 0;
    }
}

/* The inverse transform is the forward one read backwards. */
INLINE void store_line(global const float16 *line, global float4 *data, FftLines lines) {
    int step = lines.lane_stride;
    FOR_EACH(i, lines.outputs) {
        global float4 *to = data + i * lines.element_stride;
        float16 value = line[lines.inverse && i ? lines.length - i : i];
        to[0] = value.lo.lo;
        to[step] = value.lo.hi;
        to[2 * step] = value.hi.lo;
        to[3 * step] = value.hi.hi;
    }
}

kernel void fft(global float4 *data, global float16 *scratch, global const FftEntry *table, FftLines lines) {
    int group = get_group_id(0), groups = get_num_groups(0);
    global float16 *line = scratch + group * lines.length;
    for (int index = lines.count * group / groups; index < lines.count * (group + 1) / groups; index++) {
        load_line(line, data + index * lines.line_stride, lines, table);
        SYNCHRONISE();
        fft_pass(line, lines.length, 1, 4, 0); /* every length is a multiple of four */
        SYNCHRONISE();
        for (int span = 4; span < lines.length;) {
            int radix = fft_radix(lines.length / span);
            fft_pass(line, lines.length, span, radix, table);
            span *= radix;
            SYNCHRONISE();
        }
        store_line(line, data + index * lines.line_stride, lines);
        SYNCHRONISE();
    }
}
