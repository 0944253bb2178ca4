/* Asks a CPU for `count` floats that are wanted soon. They were often written by another core, and take
 * longer to come than its own prefetcher allows for. Any address is harmless. */
INLINED void fetch_early(const global float *buffer, long first, int count) {
    enum { LINE_FLOATS = 16 };
#pragma nounroll
    for (long i = first; i < first + count; i += LINE_FLOATS)
        PREFETCH((size_t)buffer + i * sizeof(float));
}
