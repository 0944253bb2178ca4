#include "device/stored_tuning.h"

#include "base/embedded.h"
#include "base/random.h"
#include "device/cache.h"

#include <stdlib.h>
#include <string.h>

/* Rises when a field of StoredTuning changes its meaning. */
static const char FORMAT[] = "tuning 1, of version " SIDEEYE_VERSION;

typedef struct {
    uint64_t stamp;
    StoredTuning tuning;
} Entry;

static const char *entry_name(const Device *device) {
    return device->gpu_shape ? "tuning-gpu-shape" : "tuning-cpu-shape";
}

static uint64_t current_stamp(void) {
    uint64_t stamp = hash_text(0, FORMAT);
    for (const EmbeddedFile *file = embedded_kernels; file->path; file++)
        stamp = hash_bytes(stamp, file->data, file->size);
    return stamp;
}

/* A checksum shows only that an entry is as it was written, and these values index arrays. */
static bool is_in_range(const StoredTuning *stored) {
    bool is_valid = true;
    for (int kind = 0; kind < CONV_CLASS_COUNT; kind++) {
        is_valid &= (unsigned)stored->winners[kind] < GEMM_CHOICES;
        for (int gemm = 0; gemm < GEMM_CHOICES; gemm++)
            is_valid &= (unsigned)stored->tile_batches[gemm][kind] <= MAX_TILE_BATCH;
    }
    for (int i = 0; i < CLBLAST_GEMM_PARAMETERS; i++)
        is_valid &= memchr(stored->clblast[i].name, '\0', sizeof stored->clblast[i].name) != NULL;
    return is_valid;
}

StoredTuning stored_tuning_read(const Device *device) {
    Entry entry = {0};
    Bytes contents;
    bool is_whole = cache_read(device, entry_name(device), &contents) && contents.size == sizeof entry;
    if (is_whole)
        memcpy(&entry, contents.data, sizeof entry);
    free(contents.data);
    bool is_usable = is_whole && entry.stamp == current_stamp() && is_in_range(&entry.tuning);
    return is_usable ? entry.tuning : (StoredTuning){0};
}

bool stored_tuning_write(const Device *device, const StoredTuning *stored) {
    Entry entry = {current_stamp(), *stored};
    return cache_write(device, entry_name(device), (Bytes){(uint8_t *)&entry, sizeof entry});
}

static int tile_batch(const StoredTuning *stored, SideeyeGemm gemm, ConvClass kind) {
    return stored->tile_batches[gemm == SIDEEYE_GEMM_AUTO ? stored->winners[kind] : gemm][kind];
}

Tuning stored_tuning_for(const StoredTuning *stored, SideeyeGemm gemm) {
    Tuning tuning = {.tile_batch = tile_batch(stored, gemm, CONV_LARGE),
                     .thin_tile_batch = tile_batch(stored, gemm, CONV_LARGE_THIN)};
    memcpy(tuning.backends, stored->winners, sizeof tuning.backends);
    memcpy(tuning.clblast, stored->clblast, sizeof tuning.clblast);
    return tuning;
}
