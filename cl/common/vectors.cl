/* The CPU shape brings its own vectors. Unless each kernel says so, Intel's compiler also runs work-items
 * abreast, and is several times slower for it where they branch. */
#if !GPU_SHAPE
#undef kernel
#define kernel __kernel __attribute__((vec_type_hint(float8)))
#endif
