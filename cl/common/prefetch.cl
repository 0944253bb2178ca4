/* Asks a CPU for the cache line at `address`. The built-in prefetch does nothing on PoCL. */
#if !GPU_SHAPE && (defined(__x86_64__) || defined(__aarch64__))
#define PREFETCH(address) __builtin_prefetch((const void *)(size_t)(address), 0, 2)
#else
#define PREFETCH(address)
#endif
