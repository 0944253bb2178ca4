/* Asks a CPU for `count` floats that are wanted soon. They were often written by another core, and take
 * longer to come than its own prefetcher allows for. OpenCL's prefetch() does nothing on PoCL. Any address is
 * harmless. */
INLINED void fetch_early(const global float *buffer, long first, int count) {
#if defined(__x86_64__) || defined(__aarch64__)
    enum { LINE_FLOATS = 16, FOR_READING = 0, INTO_SECOND_LEVEL = 2 };
#pragma nounroll
    for (long i = first; i < first + count; i += LINE_FLOATS)
        __builtin_prefetch((const void *)((size_t)buffer + i * sizeof(float)), FOR_READING,
                           INTO_SECOND_LEVEL);
#endif
}
