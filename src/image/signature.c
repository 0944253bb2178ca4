#include "base/error.h"
#include "base/numbers.h"
#include "image/codec.h"

#include <string.h>

typedef struct {
    const char *name;
    size_t offset;
    const char *bytes;
    size_t size;
    Decoder *decode; /* NULL for a format that is only named */
} Signature;

#define BYTES(literal) literal, sizeof(literal) - 1

static const Signature signatures[] = {
    {"PNG", 0, BYTES("\x89PNG"), decode_png},
    {"JPEG", 0, BYTES("\xff\xd8"), decode_jpeg},
    {"WebP", 8, BYTES("WEBP"), decode_webp},
    {"GIF", 0, BYTES("GIF8"), NULL},
    {"HEIC", 4, BYTES("ftyphei"), NULL},
    {"HEIF", 4, BYTES("ftypmif1"), NULL},
    {"AVIF", 4, BYTES("ftypavi"), NULL},
    {"MP4 or QuickTime video", 4, BYTES("ftyp"), NULL},
    {"JPEG XL", 0, BYTES("\xff\x0a"), NULL},
    {"JPEG XL", 4, BYTES("JXL "), NULL},
    {"JPEG 2000", 4, BYTES("jP  "), NULL},
    {"TIFF", 0, BYTES("II*\0"), NULL},
    {"TIFF", 0, BYTES("MM\0*"), NULL},
    {"BMP", 0, BYTES("BM"), NULL},
    {"PSD", 0, BYTES("8BPS"), NULL},
    {"PDF", 0, BYTES("%PDF"), NULL},
    {"SVG", 0, BYTES("<svg"), NULL},
    {"SVG or other XML", 0, BYTES("<?xml"), NULL},
    {"HTML", 0, BYTES("<!DOCTYPE html"), NULL},
    {"HTML", 0, BYTES("<!doctype html"), NULL},
    {"HTML", 0, BYTES("<html"), NULL},
    {"ZIP", 0, BYTES("PK\3\4"), NULL},
};

static bool matches(const Signature *signature, Bytes file) {
    return file.size >= signature->offset + signature->size &&
           memcmp(file.data + signature->offset, signature->bytes, signature->size) == 0;
}

static const Signature *signature_of(Bytes file) {
    for (int i = 0; i < COUNT_OF(signatures); i++)
        if (matches(&signatures[i], file))
            return &signatures[i];
    return NULL;
}

Decoder *decoder_of(Bytes file) {
    const Signature *signature = signature_of(file);
    return signature ? signature->decode : NULL;
}

SideeyeStatus decode_any(Bytes file, Raster *raster, SideeyeError *error) {
    const Signature *signature = signature_of(file);
    if (signature && signature->decode)
        return signature->decode(file, raster, error);
    if (signature)
        return error_set(error, SIDEEYE_ERROR_FORMAT, "%s is not supported: save the picture as PNG or JPEG",
                         signature->name);
    return error_set(error, SIDEEYE_ERROR_FORMAT,
                     file.size ? "not a PNG, JPEG or WebP picture" : "the file is empty");
}
