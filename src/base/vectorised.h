#ifndef SIDEEYE_BASE_VECTORISED_H
#define SIDEEYE_BASE_VECTORISED_H

#include <stdlib.h> /* for __GLIBC__ */

/* Marks a hot loop, to be compiled for AVX2 as well: plain x86-64 has half the width and no byte shuffle.
 * Neither clone fuses a multiplication with an addition, so both give the same bits. The thread sanitizer
 * cannot run the loader's choice between them. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

#endif
