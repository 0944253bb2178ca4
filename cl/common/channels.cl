/* Kernels launched over grid_channels() take a pixel's channels CHANNEL_BLOCK at a time: as one vector on a
 * CPU, and spread over neighbouring work-items on a GPU.
 *
 *     for (int c = first_channel(); c < channels; c += CHANNEL_BLOCK)
 *         store_channels(load_channels(from + c, channels - c), to + c, channels - c);
 */

/* For functions whose arrays must stay in registers, or whose constant arguments remove their tests. */
#define INLINED static inline __attribute__((always_inline))

#if GPU_SHAPE

typedef float Channels;

static inline int pixel_column(void) {
    return get_global_id(0) / CHANNEL_BLOCK;
}

static inline int first_channel(void) {
    return get_global_id(0) % CHANNEL_BLOCK;
}

static inline Channels load_channels(const global float *from, int remaining) {
    return *from;
}

static inline void store_channels(Channels value, global float *to, int remaining) {
    *to = value;
}

#else

typedef float16 Channels;
typedef float16 __attribute__((aligned(4))) UnalignedChannels;

static inline int pixel_column(void) {
    return get_global_id(0);
}

static inline int first_channel(void) {
    return 0;
}

static inline Channels load_channels(const global float *from, int remaining) {
    if (remaining >= CHANNEL_BLOCK)
        return *(const global UnalignedChannels *)from;
    Channels value = 0;
#pragma nounroll
    for (int i = 0; i < remaining; i++)
        ((float *)&value)[i] = from[i];
    return value;
}

static inline void store_channels(Channels value, global float *to, int remaining) {
    if (remaining >= CHANNEL_BLOCK) {
        *(global UnalignedChannels *)to = value;
        return;
    }
    Channels spilled = value;
#pragma nounroll
    for (int i = 0; i < remaining; i++)
        to[i] = ((float *)&spilled)[i];
}

#endif

/* Adds to what is there if `accumulate` is set. */
static inline void update_channels(Channels value, global float *to, int remaining, int accumulate) {
    store_channels(accumulate ? value + load_channels(to, remaining) : value, to, remaining);
}
