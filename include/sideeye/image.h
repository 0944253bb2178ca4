/* Pictures in memory and in files. Part of sideeye.h, which is the header to include. */
#ifndef SIDEEYE_PUBLIC_IMAGE_H
#define SIDEEYE_PUBLIC_IMAGE_H

#include "error.h"

#define SIDEEYE_MAX_SIDE 32768
#define SIDEEYE_MAX_PIXELS 100000000

/* 8-bit sRGB, three bytes a pixel, rows from the top with no padding. */
typedef struct {
    int width, height;
    uint8_t *pixels;
} SideeyeImage;

typedef enum { SIDEEYE_PNG, SIDEEYE_JPEG } SideeyeFormat;

/* Allocates an image with undefined pixels. Release it with sideeye_image_free. */
SIDEEYE_API SideeyeStatus sideeye_image_create(int width, int height, SideeyeImage *image,
                                               SideeyeError *error);
SIDEEYE_API void sideeye_image_free(SideeyeImage *image);

/* Reads a PNG, JPEG or WebP, upright and in sRGB. A NULL path is standard input. The caller frees it. */
SIDEEYE_API SideeyeStatus sideeye_image_read(const char *path, SideeyeImage *image, SideeyeError *error);

/* As sideeye_image_read, from the bytes of a file. */
SIDEEYE_API SideeyeStatus sideeye_image_decode(const void *data, size_t size, SideeyeImage *image,
                                               SideeyeError *error);

/* The bytes of a file, which the caller releases with free(). */
SIDEEYE_API SideeyeStatus sideeye_image_encode(const SideeyeImage *image, SideeyeFormat format, char **data,
                                               size_t *size, SideeyeError *error);

/* Replaces the file at `path` whole, or leaves it as it was. A NULL path is standard output. A process that
 * is killed while it writes leaves a hidden file beside it, whose name fits this shell pattern. */
#define SIDEEYE_PARTIAL_FILES ".sideeye-[0-9]*-[0-9]*.part"
SIDEEYE_API SideeyeStatus sideeye_image_write(const char *path, const SideeyeImage *image,
                                              SideeyeFormat format, SideeyeError *error);

/* White, or dark grey for a picture that would vanish on white. */
#define SIDEEYE_AUTO_BACKGROUND (-1)

typedef struct {
    int32_t background; /* behind transparent parts: 0xRRGGBB or SIDEEYE_AUTO_BACKGROUND */
    const char *name;   /* of the file, since "@2x" in it declares a density. NULL is the path, if any */
    int max_pixels;     /* a larger picture is refused before it is decoded. Zero is SIDEEYE_MAX_PIXELS */
} SideeyeDecoding;

/* What a file says beside its pixels. */
typedef struct {
    double density;       /* for SideeyeSetup: 2 or 3 for a screenshot that says so, and otherwise 1 */
    double dots_per_inch; /* for SideeyeMetadata; zero if unknown */
    int32_t background;   /* 0xRRGGBB, if it had transparency */
    bool had_transparency;
} SideeyeImageInfo;

/* All that an output carries beside its pixels. */
typedef struct {
    double dots_per_inch; /* zero for none */
    const char *comment;  /* ASCII, as from sideeye_describe_glance, of at most 65,533 bytes; or NULL */
} SideeyeMetadata;

/* The four functions above in full. `decoding`, `info` and `metadata` may be NULL. */
SIDEEYE_API SideeyeStatus sideeye_image_read_with(const char *path, const SideeyeDecoding *decoding,
                                                  SideeyeImage *image, SideeyeImageInfo *info,
                                                  SideeyeError *error);
SIDEEYE_API SideeyeStatus sideeye_image_decode_with(const void *data, size_t size,
                                                    const SideeyeDecoding *decoding, SideeyeImage *image,
                                                    SideeyeImageInfo *info, SideeyeError *error);
SIDEEYE_API SideeyeStatus sideeye_image_encode_with(const SideeyeImage *image, SideeyeFormat format,
                                                    const SideeyeMetadata *metadata, char **data,
                                                    size_t *size, SideeyeError *error);
SIDEEYE_API SideeyeStatus sideeye_image_write_with(const char *path, const SideeyeImage *image,
                                                   SideeyeFormat format, const SideeyeMetadata *metadata,
                                                   SideeyeError *error);

typedef struct {
    SideeyeFormat format;
    int width, height;
    char *comment; /* NULL if it has none; the caller releases it with free() */
} SideeyeStoredImage;

/* Describes a PNG or JPEG that was written earlier. It decodes all of it, so a damaged one fails. */
SIDEEYE_API SideeyeStatus sideeye_image_inspect(const char *path, SideeyeStoredImage *stored,
                                                SideeyeError *error);

/* Continues `hash`, which may start at zero, over more bytes. For records; not cryptographic. */
SIDEEYE_API uint64_t sideeye_hash(uint64_t hash, const void *data, size_t size);

#endif
