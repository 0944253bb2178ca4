/* In-place decimation in time on several interleaved complex numbers at once. A work-group takes a line at a
 * time into memory of its own. On a CPU it is one work-item with eight numbers abreast, and the line stays in
 * cache. On a GPU it is many with two abreast, which share out the butterflies, and the line is in local
 * memory if it fits. */

#if GPU_SHAPE

#define FOR_EACH(i, count) for (int i = get_local_id(0); i < (count); i += FFT_GPU_GROUP)
#define FOR_EACH_PAIR(outer, outers, inner, inners)                                                          \
    for (int i = get_local_id(0), outer, inner;                                                              \
         outer = i / (inners), inner = i % (inners), outer < (outers); i += FFT_GPU_GROUP)
#define SYNCHRONISE() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

typedef float4 Abreast;
#define SWAPPED_PARTS yxwz
#define TURNED_SIGNS ((float4)(-1, 1, -1, 1))

typedef struct {
    global Abreast *scratch; /* null if the line fits in `near` */
    local Abreast *near;
} Line;

#define DECLARE_LINE(line, scratch, length)                                                                  \
    local Abreast near[FFT_LOCAL_LENGTH];                                                                    \
    Line line = {length > FFT_LOCAL_LENGTH ? scratch + get_group_id(0) * length : 0, near}

INLINED Abreast get(Line line, int index) {
    return line.scratch ? line.scratch[index] : line.near[index];
}

INLINED void put(Line line, int index, Abreast value) {
    if (line.scratch)
        line.scratch[index] = value;
    else
        line.near[index] = value;
}

INLINED Abreast gather(global const float4 *from, int step) {
    return *from;
}

INLINED void scatter(Abreast value, global float4 *to, int step) {
    *to = value;
}

#else

#define FOR_EACH(i, count) for (int i = 0; i < (count); i++)
#define FOR_EACH_PAIR(outer, outers, inner, inners) FOR_EACH(outer, outers) FOR_EACH(inner, inners)
#define SYNCHRONISE()

typedef float16 Abreast;
#define SWAPPED_PARTS s1032547698badcfe
#define TURNED_SIGNS ((float16)(-1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1))

typedef global Abreast *Line;

#define DECLARE_LINE(line, scratch, length) Line line = scratch + get_group_id(0) * length

INLINED Abreast get(Line line, int index) {
    return line[index];
}

INLINED void put(Line line, int index, Abreast value) {
    line[index] = value;
}

INLINED Abreast gather(global const float4 *from, int step) {
    return (float16)(from[0], from[step], from[2 * step], from[3 * step]);
}

INLINED void scatter(Abreast value, global float4 *to, int step) {
    to[0] = value.lo.lo;
    to[step] = value.lo.hi;
    to[2 * step] = value.hi.lo;
    to[3 * step] = value.hi.hi;
}

#endif

#define SIN_THIRD 0.8660254038f /* of a turn, as are the others */
#define COS_FIFTH 0.3090169944f
#define SIN_FIFTH 0.9510565163f
#define COS_TWO_FIFTHS -0.8090169944f
#define SIN_TWO_FIFTHS 0.5877852523f

/* v times i times a real factor. */
INLINED Abreast turned(Abreast v, float factor) {
    return v.SWAPPED_PARTS * (factor * TURNED_SIGNS);
}

/* The first pass has no table, since all its twiddle factors are one. */
INLINED Abreast twiddled(Abreast v, global const FftEntry *table, int turn) {
    return table ? v * table[turn].cosine + turned(v, table[turn].sine) : v;
}

INLINED void butterfly_2(Line line, int at, int span, global const FftEntry *table, int turn) {
    Abreast a = get(line, at), b = twiddled(get(line, at + span), table, turn);
    put(line, at, a + b);
    put(line, at + span, a - b);
}

INLINED void butterfly_3(Line line, int at, int span, global const FftEntry *table, int turn) {
    Abreast a = get(line, at), b = twiddled(get(line, at + span), table, turn),
            c = twiddled(get(line, at + 2 * span), table, 2 * turn);
    Abreast even = a - 0.5f * (b + c), odd = turned(b - c, SIN_THIRD);
    put(line, at, a + (b + c));
    put(line, at + span, even - odd);
    put(line, at + 2 * span, even + odd);
}

INLINED void butterfly_4(Line line, int at, int span, global const FftEntry *table, int turn) {
    Abreast a = get(line, at), c = twiddled(get(line, at + 2 * span), table, 2 * turn);
    Abreast b = twiddled(get(line, at + span), table, turn),
            d = twiddled(get(line, at + 3 * span), table, 3 * turn);
    Abreast odd = turned(b - d, 1);
    put(line, at, (a + c) + (b + d));
    put(line, at + span, (a - c) - odd);
    put(line, at + 2 * span, (a + c) - (b + d));
    put(line, at + 3 * span, (a - c) + odd);
}

INLINED void butterfly_5(Line line, int at, int span, global const FftEntry *table, int turn) {
    Abreast b = twiddled(get(line, at + span), table, turn),
            e = twiddled(get(line, at + 4 * span), table, 4 * turn);
    Abreast c = twiddled(get(line, at + 2 * span), table, 2 * turn),
            d = twiddled(get(line, at + 3 * span), table, 3 * turn);
    Abreast a = get(line, at);
    Abreast even_1 = a + COS_FIFTH * (b + e) + COS_TWO_FIFTHS * (c + d);
    Abreast even_2 = a + COS_TWO_FIFTHS * (b + e) + COS_FIFTH * (c + d);
    Abreast odd_1 = turned(b - e, SIN_FIFTH) + turned(c - d, SIN_TWO_FIFTHS);
    Abreast odd_2 = turned(b - e, SIN_TWO_FIFTHS) - turned(c - d, SIN_FIFTH);
    put(line, at, a + (b + e) + (c + d));
    put(line, at + span, even_1 - odd_1);
    put(line, at + 2 * span, even_2 - odd_2);
    put(line, at + 3 * span, even_2 + odd_2);
    put(line, at + 4 * span, even_1 + odd_1);
}

/* Joins transforms of length `span` into ones `radix` times as long. */
INLINED void fft_pass(Line line, int length, int span, int radix, global const FftEntry *table) {
    int blocks = length / (span * radix);
    FOR_EACH_PAIR(block, blocks, offset, span) {
        int first = block * span * radix + offset;
        if (radix == 4)
            butterfly_4(line, first, span, table, offset * blocks);
        else if (radix == 3)
            butterfly_3(line, first, span, table, offset * blocks);
        else if (radix == 2)
            butterfly_2(line, first, span, table, offset * blocks);
        else
            butterfly_5(line, first, span, table, offset * blocks);
    }
}

INLINED void load_line(Line line, global const float4 *data, FftLines lines, global const FftEntry *table) {
    FOR_EACH(i, lines.length) {
        put(line, table[i].position,
            i < lines.inputs ? gather(data + i * lines.element_stride, lines.lane_stride) : 0);
    }
}

/* The inverse transform is the forward one read backwards. */
INLINED void store_line(Line line, global float4 *data, FftLines lines) {
    FOR_EACH(i, lines.outputs) {
        scatter(get(line, lines.inverse && i ? lines.length - i : i), data + i * lines.element_stride,
                lines.lane_stride);
    }
}

kernel void fft(global float4 *data, global Abreast *scratch, global const FftEntry *table, FftLines lines) {
    DECLARE_LINE(line, scratch, lines.length);
    const int parts = sizeof(float4[FFT_ABREAST]) / sizeof(Abreast); // of each of `lines`
    long group = get_group_id(0), groups = get_num_groups(0), count = lines.count * parts;
    for (int index = count * group / groups, end = count * (group + 1) / groups; index < end; index++) {
        global float4 *values = data + index / parts * lines.line_stride + index % parts * lines.lane_stride;
        load_line(line, values, lines, table);
        SYNCHRONISE();
        fft_pass(line, lines.length, 1, 4, 0); /* every length is a multiple of four */
        SYNCHRONISE();
        for (int span = 4; span < lines.length;) {
            int radix = fft_radix(lines.length / span);
            fft_pass(line, lines.length, span, radix, table);
            span *= radix;
            SYNCHRONISE();
        }
        store_line(line, values, lines);
        SYNCHRONISE();
    }
}
