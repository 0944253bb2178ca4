/* Chroma is repeated on the way up and averaged on the way down. Each undoes the other, so colour neither
 * moves nor blurs, wherever the stream sites it. The loops are in integers over short runs, which compilers
 * vectorise and every CPU computes alike. */
#include "video/yuv.h"

#include "base/vectorised.h"

#include <math.h>
#include <string.h>

enum { FRACTION_BITS = 16, HALF = 1 << (FRACTION_BITS - 1), NEUTRAL = 128, RUN_PX = 2048 };
enum { LIMITED_BLACK = 16, LIMITED_LUMA_LEVELS = 219, LIMITED_CHROMA_LEVELS = 224 };
enum { HD_WIDTH = 1280, SD_HEIGHT = 576 };

typedef struct {
    int shift_x, shift_y;
    size_t chroma_width, cb_start, cr_start, end;
} Planes;

typedef struct {
    int32_t red, green, blue;
} Mix;

typedef struct {
    int32_t black;
    int32_t luma_gain;
    Mix from_cb, from_cr;
    Mix to_luma, to_cb, to_cr;
} Coefficients;

/* Totals over the pixels that share a chroma sample. One more place lets an odd run be padded. */
typedef struct {
    uint16_t red[RUN_PX + 1], green[RUN_PX + 1], blue[RUN_PX + 1], changes[RUN_PX + 1];
} Sums;

static Planes planes_of(const YuvFormat *format) {
    Planes planes = {.shift_x = format->chroma == CHROMA_420 || format->chroma == CHROMA_422,
                     .shift_y = format->chroma == CHROMA_420};
    if (format->chroma != CHROMA_NONE)
        planes.chroma_width = (size_t)(format->width + planes.shift_x) >> planes.shift_x;
    size_t chroma_bytes = planes.chroma_width * ((size_t)(format->height + planes.shift_y) >> planes.shift_y);
    planes.cb_start = (size_t)format->width * (size_t)format->height;
    planes.cr_start = planes.cb_start + chroma_bytes;
    planes.end = planes.cr_start + chroma_bytes;
    return planes;
}

size_t yuv_frame_bytes(const YuvFormat *format) {
    return planes_of(format).end;
}

static size_t chroma_index(const Planes *planes, int x, int y) {
    return (size_t)(y >> planes->shift_y) * planes->chroma_width + (size_t)(x >> planes->shift_x);
}

static int32_t fixed(double value) {
    return (int32_t)lround(ldexp(value, FRACTION_BITS));
}

static Mix fixed_mix(double scale, double red, double green, double blue) {
    return (Mix){fixed(scale * red), fixed(scale * green), fixed(scale * blue)};
}

static Coefficients coefficients_of(const YuvFormat *format) {
    bool is_hd = format->width >= HD_WIDTH || format->height > SD_HEIGHT;
    bool is_709 = format->matrix == MATRIX_AUTOMATIC ? is_hd : format->matrix == MATRIX_BT709;
    double red = is_709 ? 0.2126 : 0.299;
    double blue = is_709 ? 0.0722 : 0.114;
    double green = 1 - red - blue;
    double luma = format->is_full_range ? 1 : LIMITED_LUMA_LEVELS / 255.0;
    double chroma = format->is_full_range ? 1 : LIMITED_CHROMA_LEVELS / 255.0;
    double cb = chroma / (2 * (1 - blue));
    double cr = chroma / (2 * (1 - red));
    return (Coefficients){.black = format->is_full_range ? 0 : LIMITED_BLACK,
                          .luma_gain = fixed(1 / luma),
                          .from_cb = fixed_mix(1 / cb, 0, -blue / green, 1),
                          .from_cr = fixed_mix(1 / cr, 1, -red / green, 0),
                          .to_luma = fixed_mix(luma, red, green, blue),
                          .to_cb = fixed_mix(cb, -red, -green, 1 - blue),
                          .to_cr = fixed_mix(cr, 1 - red, -green, -blue)};
}

static inline uint8_t to_level(int32_t value, int fraction_bits) {
    int32_t level = (value > 0 ? value : 0) >> fraction_bits;
    return (uint8_t)(level < UINT8_MAX ? level : UINT8_MAX);
}

static inline int32_t mixed(Mix mix, int32_t red, int32_t green, int32_t blue) {
    return mix.red * red + mix.green * green + mix.blue * blue;
}

static size_t run_length(const YuvFormat *format, int x) {
    return (size_t)(format->width - x < RUN_PX ? format->width - x : RUN_PX);
}

VECTORISED static void widen_chroma(const uint8_t *restrict from, uint8_t *restrict to, size_t count,
                                    int shift) {
    if (!shift)
        memcpy(to, from, count);
    else
        for (size_t i = 0; i < (count + 1) / 2; i++)
            to[2 * i] = to[2 * i + 1] = from[i];
}

VECTORISED static void decode_run(Coefficients c, const uint8_t *restrict luma, const uint8_t *restrict cb,
                                  const uint8_t *restrict cr, uint8_t *restrict rgb, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int32_t grey = c.luma_gain * (luma[i] - c.black) + HALF;
        int32_t blueness = cb[i] - NEUTRAL;
        int32_t redness = cr[i] - NEUTRAL;
        rgb[3 * i] = to_level(grey + c.from_cr.red * redness, FRACTION_BITS);
        rgb[3 * i + 1] =
            to_level(grey + c.from_cb.green * blueness + c.from_cr.green * redness, FRACTION_BITS);
        rgb[3 * i + 2] = to_level(grey + c.from_cb.blue * blueness, FRACTION_BITS);
    }
}

void yuv_to_rgb(const YuvFormat *format, const uint8_t *samples, uint8_t *rgb) {
    Planes planes = planes_of(format);
    Coefficients coefficients = coefficients_of(format);
    uint8_t cb[RUN_PX];
    uint8_t cr[RUN_PX];
    memset(cb, NEUTRAL, sizeof cb);
    memset(cr, NEUTRAL, sizeof cr);
    for (int y = 0; y < format->height; y++)
        for (int x = 0; x < format->width; x += RUN_PX) {
            size_t count = run_length(format, x);
            if (planes.chroma_width) {
                const uint8_t *chroma = samples + chroma_index(&planes, x, y);
                widen_chroma(chroma + planes.cb_start, cb, count, planes.shift_x);
                widen_chroma(chroma + planes.cr_start, cr, count, planes.shift_x);
            }
            size_t pixel = (size_t)y * (size_t)format->width + (size_t)x;
            decode_run(coefficients, samples + pixel, cb, cr, rgb + 3 * pixel, count);
        }
}

VECTORISED static void find_changes(const uint8_t *restrict rgb, const uint8_t *restrict original,
                                    uint8_t *restrict changes, size_t count) {
    for (size_t i = 0; i < count; i++)
        changes[i] = (uint8_t)((rgb[3 * i] ^ original[3 * i]) | (rgb[3 * i + 1] ^ original[3 * i + 1]) |
                               (rgb[3 * i + 2] ^ original[3 * i + 2]));
}

/* Starts the sums, or adds to them. */
VECTORISED static void encode_luma(Coefficients c, const uint8_t *restrict rgb,
                                   const uint8_t *restrict changes, uint8_t *restrict luma,
                                   Sums *restrict sums, bool adds, size_t count) {
    uint16_t kept_bits = adds ? UINT16_MAX : 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t red = rgb[3 * i];
        uint8_t green = rgb[3 * i + 1];
        uint8_t blue = rgb[3 * i + 2];
        uint8_t old = luma[i];
        uint8_t level = (uint8_t)(((mixed(c.to_luma, red, green, blue) + HALF) >> FRACTION_BITS) + c.black);
        luma[i] = changes[i] ? level : old;
        sums->red[i] = (uint16_t)((sums->red[i] & kept_bits) + red);
        sums->green[i] = (uint16_t)((sums->green[i] & kept_bits) + green);
        sums->blue[i] = (uint16_t)((sums->blue[i] & kept_bits) + blue);
        sums->changes[i] = (uint16_t)((sums->changes[i] & kept_bits) + changes[i]);
    }
}

VECTORISED static void add_pairs(uint16_t *restrict from, uint16_t *restrict to, size_t count) {
    from[count] = from[count - 1];
    for (size_t i = 0; i < (count + 1) / 2; i++)
        to[i] = (uint16_t)(from[2 * i] + from[2 * i + 1]);
}

VECTORISED static void encode_chroma(Mix mix, const Sums *restrict sums, int bits, uint8_t *restrict plane,
                                     size_t count) {
    int32_t offset = (NEUTRAL << bits) + (1 << (bits - 1));
    for (size_t i = 0; i < count; i++) {
        uint8_t old = plane[i];
        uint8_t level = to_level(mixed(mix, sums->red[i], sums->green[i], sums->blue[i]) + offset, bits);
        plane[i] = sums->changes[i] ? level : old;
    }
}

static void encode_both_chromas(const Coefficients *coefficients, const Planes *planes, Sums *columns,
                                uint8_t *chroma, size_t count) {
    Sums pairs;
    const Sums *sums = columns;
    if (planes->shift_x) {
        add_pairs(columns->red, pairs.red, count);
        add_pairs(columns->green, pairs.green, count);
        add_pairs(columns->blue, pairs.blue, count);
        add_pairs(columns->changes, pairs.changes, count);
        sums = &pairs;
        count = (count + 1) / 2;
    }
    int bits = FRACTION_BITS + planes->shift_x + planes->shift_y;
    encode_chroma(coefficients->to_cb, sums, bits, chroma + planes->cb_start, count);
    encode_chroma(coefficients->to_cr, sums, bits, chroma + planes->cr_start, count);
}

void yuv_from_rgb(const YuvFormat *format, const uint8_t *rgb, const uint8_t *original, uint8_t *samples) {
    Planes planes = planes_of(format);
    Coefficients coefficients = coefficients_of(format);
    Sums sums = {0};
    uint8_t changes[RUN_PX];
    memset(changes, 1, sizeof changes);
    for (int top = 0; top < format->height; top += 1 + planes.shift_y)
        for (int x = 0; x < format->width; x += RUN_PX) {
            size_t count = run_length(format, x);
            for (int y = top; y <= top + planes.shift_y; y++) {
                int row = y < format->height ? y : top; // an odd last row counts twice
                size_t pixel = (size_t)row * (size_t)format->width + (size_t)x;
                if (original)
                    find_changes(rgb + 3 * pixel, original + 3 * pixel, changes, count);
                encode_luma(coefficients, rgb + 3 * pixel, changes, samples + pixel, &sums, y > top, count);
            }
            if (planes.chroma_width)
                encode_both_chromas(&coefficients, &planes, &sums, samples + chroma_index(&planes, x, top),
                                    count);
        }
}
