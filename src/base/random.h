/* Hashes and seeded random numbers, the same on every machine. */
#ifndef SIDEEYE_BASE_RANDOM_H
#define SIDEEYE_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

/* Streams of one seed are independent, so work can be skipped or resumed without replaying it. */
Random random_stream(uint64_t seed, uint64_t stream);
uint64_t random_bits(Random *random);
int random_below(Random *random, int limit);
float random_between(Random *random, float low, float high);
void random_fill(Random *random, float *values, size_t count, float low, float high);

/* Continues `hash`, which may start at zero, over more bytes. Not cryptographic. */
uint64_t hash_bytes(uint64_t hash, const void *data, size_t size);
uint64_t hash_text(uint64_t hash, const char *text);

#endif
