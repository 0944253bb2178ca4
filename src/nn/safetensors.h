/* The safetensors container: a header's length, the header in JSON, and the tensors' bytes.
 * Messages do not name the file. */
#ifndef SIDEEYE_NN_SAFETENSORS_H
#define SIDEEYE_NN_SAFETENSORS_H

#include "base/file.h"

#include <jansson.h>

enum { SAFETENSORS_MAX_HEADER = 1 << 20, SAFETENSORS_MAX_RANK = 4 };

/* A tensor that a file should hold, and where its values are in memory. */
typedef struct {
    char name[64];
    int rank, shape[SAFETENSORS_MAX_RANK];
    float *values;
    bool as_half; /* when writing */
} StoredTensor;

typedef struct {
    json_t *header;
    json_t *metadata; /* borrowed from the header; NULL if there is none */
    const uint8_t *data;
    size_t data_size;
} Safetensors;

/* `file` borrows `bytes`. Release it whatever the outcome. */
SideeyeStatus safetensors_parse(const void *bytes, size_t size, Safetensors *file, SideeyeError *error);
void safetensors_release(Safetensors *file);

/* Fills these tensors, which must be all that the file has, finite, and true to its checksum if it has one.
 */
SideeyeStatus safetensors_load(const Safetensors *file, const StoredTensor *tensors, int count,
                               SideeyeError *error);

/* Adds the checksum to `metadata`. The caller frees `bytes->data`. */
SideeyeStatus safetensors_encode(json_t *metadata, const StoredTensor *tensors, int count, Bytes *bytes,
                                 SideeyeError *error);

#endif
