#include "nn/safetensors.h"

#include "base/error.h"
#include "base/random.h"

#include <CL/cl_half.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied to and from files as they are");

#define METADATA_KEY "__metadata__"
#define CHECKSUM_KEY "sideeye.checksum"

enum { LENGTH_BYTES = sizeof(uint64_t), DATA_ALIGNMENT = 8, CHECKSUM_SIZE = 17 };

/* Where a tensor's bytes are, after the header. */
typedef struct {
    size_t begin, end;
    bool is_half;
} Extent;

static size_t value_count(const StoredTensor *tensor) {
    size_t count = 1;
    for (int i = 0; i < tensor->rank; i++)
        count *= (size_t)tensor->shape[i];
    return count;
}

static size_t stored_bytes(const StoredTensor *tensor, bool is_half) {
    return value_count(tensor) * (is_half ? sizeof(cl_half) : sizeof(float));
}

static float stored_value(const uint8_t *data, Extent extent, size_t index) {
    float value = 0;
    cl_half half = 0;
    if (extent.is_half)
        memcpy(&half, data + extent.begin + index * sizeof half, sizeof half);
    else
        memcpy(&value, data + extent.begin + index * sizeof value, sizeof value);
    return extent.is_half ? cl_half_to_float(half) : value;
}

static void store_value(uint8_t *data, Extent extent, size_t index, float value) {
    if (extent.is_half)
        memcpy(data + extent.begin + index * sizeof(cl_half),
               &(cl_half){cl_half_from_float(value, CL_HALF_RTE)}, sizeof(cl_half));
    else
        memcpy(data + extent.begin + index * sizeof value, &value, sizeof value);
}

/* In the caller's order of tensors, so that it outlasts a tool that only reorders them. */
static void write_checksum(const uint8_t *data, const Extent *extents, int count, char *text) {
    uint64_t hash = 0;
    for (int i = 0; i < count; i++)
        hash = hash_bytes(hash, data + extents[i].begin, extents[i].end - extents[i].begin);
    snprintf(text, CHECKSUM_SIZE, "%016" PRIx64, hash);
}

static json_t *shape_json(const StoredTensor *tensor) {
    json_t *shape = json_array();
    for (int i = 0; i < tensor->rank; i++)
        if (json_array_append_new(shape, json_integer(tensor->shape[i]))) {
            json_decref(shape);
            return NULL;
        }
    return shape;
}

static SideeyeStatus bad_tensor(const StoredTensor *tensor, const char *fault, SideeyeError *error) {
    return error_set(error, SIDEEYE_ERROR_FORMAT, "tensor \"%s\" %s", tensor->name, fault);
}

/* ---- Reading ---- */

SideeyeStatus safetensors_parse(const void *bytes, size_t size, Safetensors *file, SideeyeError *error) {
    *file = (Safetensors){0};
    const char *text = bytes;
    if (size <= LENGTH_BYTES || text[LENGTH_BYTES] != '{')
        return error_set(error, SIDEEYE_ERROR_FORMAT, size ? "not a safetensors file" : "the file is empty");
    uint64_t length = 0;
    memcpy(&length, text, sizeof length);
    if (length > SAFETENSORS_MAX_HEADER)
        return error_set(error, SIDEEYE_ERROR_LIMIT, "its header is larger than the limit of %d MB",
                         SAFETENSORS_MAX_HEADER >> 20);
    if (length > size - LENGTH_BYTES)
        return error_set(error, SIDEEYE_ERROR_FORMAT, "truncated in its header");
    json_error_t cause;
    file->header = json_loadb(text + LENGTH_BYTES, length, JSON_REJECT_DUPLICATES, &cause);
    if (!file->header)
        return error_set(error, SIDEEYE_ERROR_FORMAT, "its header is damaged (%s)", cause.text);
    file->metadata = json_object_get(file->header, METADATA_KEY);
    file->data = (const uint8_t *)text + LENGTH_BYTES + length;
    file->data_size = size - LENGTH_BYTES - length;
    return SIDEEYE_OK;
}

void safetensors_release(Safetensors *file) {
    json_decref(file->header);
    *file = (Safetensors){0};
}

static SideeyeStatus find_extent(const Safetensors *file, const StoredTensor *tensor, Extent *extent,
                                 SideeyeError *error) {
    json_t *entry = json_object_get(file->header, tensor->name);
    if (!entry)
        return bad_tensor(tensor, "is missing", error);
    const char *type = NULL;
    json_t *shape = NULL;
    json_int_t begin = 0;
    json_int_t end = 0;
    if (json_unpack(entry, "{s:s, s:o, s:[II!]}", "dtype", &type, "shape", &shape, "data_offsets", &begin,
                    &end) ||
        begin < 0 || end < begin)
        return bad_tensor(tensor, "has a damaged description", error);
    *extent = (Extent){(size_t)begin, (size_t)end, strcmp(type, "F16") == 0};
    if (!extent->is_half && strcmp(type, "F32") != 0)
        return bad_tensor(tensor, "is neither F32 nor F16", error);
    json_t *expected_shape = shape_json(tensor);
    bool shape_matches = json_equal(shape, expected_shape);
    json_decref(expected_shape);
    if (!shape_matches)
        return bad_tensor(tensor, "does not have the shape that the architecture gives it", error);
    if (extent->end - extent->begin != stored_bytes(tensor, extent->is_half))
        return bad_tensor(tensor, "has the wrong number of bytes for its shape", error);
    return extent->end > file->data_size ? bad_tensor(tensor, "is truncated", error) : SIDEEYE_OK;
}

/* The format gives each byte after the header to exactly one tensor. */
static SideeyeStatus find_extents(const Safetensors *file, const StoredTensor *tensors, int count,
                                  Extent *extents, SideeyeError *error) {
    size_t covered = 0;
    for (int i = 0; i < count; i++) {
        SideeyeStatus status = find_extent(file, &tensors[i], &extents[i], error);
        if (status)
            return status;
        for (int j = 0; j < i; j++)
            if (extents[i].begin < extents[j].end && extents[j].begin < extents[i].end)
                return bad_tensor(&tensors[i], "overlaps another", error);
        covered += extents[i].end - extents[i].begin;
    }
    if (json_object_size(file->header) != (size_t)count + (file->metadata != NULL))
        return error_set(error, SIDEEYE_ERROR_FORMAT, "it has tensors that its architecture does not");
    if (covered != file->data_size)
        return error_set(error, SIDEEYE_ERROR_FORMAT, "it has bytes that belong to no tensor");
    return SIDEEYE_OK;
}

static SideeyeStatus verify_checksum(const Safetensors *file, const Extent *extents, int count,
                                     SideeyeError *error) {
    const json_t *stated = json_object_get(file->metadata, CHECKSUM_KEY);
    if (!stated)
        return SIDEEYE_OK;
    char actual[CHECKSUM_SIZE];
    write_checksum(file->data, extents, count, actual);
    if (json_is_string(stated) && strcmp(json_string_value(stated), actual) == 0)
        return SIDEEYE_OK;
    return error_set(error, SIDEEYE_ERROR_FORMAT, "damaged: its tensors do not match its " CHECKSUM_KEY);
}

static SideeyeStatus decode_tensor(const uint8_t *data, Extent extent, const StoredTensor *tensor,
                                   SideeyeError *error) {
    size_t count = value_count(tensor);
    for (size_t i = 0; i < count; i++) {
        tensor->values[i] = stored_value(data, extent, i);
        if (!isfinite(tensor->values[i]))
            return bad_tensor(tensor, "has a value that is not finite", error);
    }
    return SIDEEYE_OK;
}

SideeyeStatus safetensors_load(const Safetensors *file, const StoredTensor *tensors, int count,
                               SideeyeError *error) {
    Extent *extents = calloc((size_t)count, sizeof *extents);
    if (!extents)
        return error_out_of_memory(error);
    SideeyeStatus status = find_extents(file, tensors, count, extents, error);
    if (!status)
        status = verify_checksum(file, extents, count, error);
    for (int i = 0; i < count && !status; i++)
        status = decode_tensor(file->data, extents[i], &tensors[i], error);
    free(extents);
    return status;
}

/* ---- Writing ---- */

static SideeyeStatus encode_tensor(uint8_t *data, Extent extent, const StoredTensor *tensor,
                                   SideeyeError *error) {
    size_t count = value_count(tensor);
    for (size_t i = 0; i < count; i++) {
        store_value(data, extent, i, tensor->values[i]);
        if (!isfinite(stored_value(data, extent, i)))
            return bad_tensor(tensor,
                              isfinite(tensor->values[i]) ? "has a value too large for F16"
                                                          : "has a value that is not finite",
                              error);
    }
    return SIDEEYE_OK;
}

/* NULL if memory ran out. The caller frees the text. */
static char *header_text(json_t *metadata, const StoredTensor *tensors, const Extent *extents, int count) {
    json_t *header = json_pack("{s:O}", METADATA_KEY, metadata);
    int failed = 0;
    for (int i = 0; i < count; i++)
        failed |=
            json_object_set_new(header, tensors[i].name,
                                json_pack("{s:s, s:o, s:[II]}", "dtype", extents[i].is_half ? "F16" : "F32",
                                          "shape", shape_json(&tensors[i]), "data_offsets",
                                          (json_int_t)extents[i].begin, (json_int_t)extents[i].end));
    char *text = failed ? NULL : json_dumps(header, JSON_COMPACT);
    json_decref(header);
    return text;
}

/* Moves the tensors' bytes along to make room. */
static bool prepend_header(const char *header, Bytes *bytes) {
    size_t text_length = strlen(header);
    uint64_t length = (text_length + DATA_ALIGNMENT - 1) / DATA_ALIGNMENT * DATA_ALIGNMENT;
    uint8_t *whole = realloc(bytes->data, LENGTH_BYTES + length + bytes->size);
    if (!whole)
        return false;
    memmove(whole + LENGTH_BYTES + length, whole, bytes->size);
    memcpy(whole, &length, LENGTH_BYTES);
    for (size_t i = 0; i < length; i++)
        whole[LENGTH_BYTES + i] = i < text_length ? (uint8_t)header[i] : ' ';
    *bytes = (Bytes){whole, LENGTH_BYTES + length + bytes->size};
    return true;
}

static SideeyeStatus encode_file(json_t *metadata, const StoredTensor *tensors, const Extent *extents,
                                 int count, Bytes *bytes, SideeyeError *error) {
    for (int i = 0; i < count; i++) {
        SideeyeStatus status = encode_tensor(bytes->data, extents[i], &tensors[i], error);
        if (status)
            return status;
    }
    char checksum[CHECKSUM_SIZE];
    write_checksum(bytes->data, extents, count, checksum);
    char *header = json_object_set_new(metadata, CHECKSUM_KEY, json_string(checksum))
                       ? NULL
                       : header_text(metadata, tensors, extents, count);
    bool whole = header && prepend_header(header, bytes);
    free(header);
    return whole ? SIDEEYE_OK : error_out_of_memory(error);
}

SideeyeStatus safetensors_encode(json_t *metadata, const StoredTensor *tensors, int count, Bytes *bytes,
                                 SideeyeError *error) {
    *bytes = (Bytes){0};
    Extent *extents = calloc((size_t)count, sizeof *extents);
    if (!extents)
        return error_out_of_memory(error);
    for (int i = 0; i < count; i++) {
        extents[i] = (Extent){bytes->size, bytes->size + stored_bytes(&tensors[i], tensors[i].as_half),
                              tensors[i].as_half};
        bytes->size = extents[i].end;
    }
    bytes->data = malloc(bytes->size + 1);
    SideeyeStatus status = bytes->data ? encode_file(metadata, tensors, extents, count, bytes, error)
                                       : error_out_of_memory(error);
    free(extents);
    return status;
}
