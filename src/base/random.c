#include "base/random.h"

#include <string.h>

/* SplitMix64. */
uint64_t random_bits(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    return random_bits(&(Random){hash ^ word});
}

Random random_stream(uint64_t seed, uint64_t stream) {
    return (Random){mix(mix(0, seed), stream)};
}

int random_below(Random *random, int limit) {
    return (int)(random_bits(random) % (uint64_t)limit);
}

float random_between(Random *random, float low, float high) {
    return low + (high - low) * (float)(random_bits(random) >> 40) * 0x1p-24F;
}

void random_fill(Random *random, float *values, size_t count, float low, float high) {
    for (size_t i = 0; i < count; i++)
        values[i] = random_between(random, low, high);
}

uint64_t hash_bytes(uint64_t hash, const void *data, size_t size) {
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)data + done, size - done < sizeof word ? size - done : sizeof word);
        hash = mix(hash, word);
    }
    return mix(hash, size);
}

uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, text, strlen(text));
}
