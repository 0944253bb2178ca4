#ifndef SIDEEYE_BASE_NUMBERS_H
#define SIDEEYE_BASE_NUMBERS_H

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

static inline int clamp_int(int value, int low, int high) {
    return min_int(max_int(value, low), high);
}

/* An index of any sign, reflected at both ends into [0, length). */
static inline int mirror_index(int index, int length) {
    int phase = (index < 0 ? -1 - index : index) % (2 * length);
    return phase < length ? phase : 2 * length - 1 - phase;
}

static inline int divide_up(int value, int step) {
    return (value + step - 1) / step;
}

static inline int round_up(int value, int step) {
    return divide_up(value, step) * step;
}

/* For qsort. */
static inline int compare_doubles(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

#endif
