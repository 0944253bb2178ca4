/* A picture file. The codecs are libraries; what is ours is the handling of density, orientation, profiles,
 * transparency and failures. */
#include "base/pixels.h"
#include "support.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MAX_PIXELS = 1 << 14, PNG_SIGNATURE_BYTES = 8, FIELD_BYTES = 4, CHUNK_FRAME_BYTES = 3 * FIELD_BYTES };

/* Otherwise libpng would refuse nearly every change. */
static void mend_png_checksums(Bytes file) {
    for (size_t start = PNG_SIGNATURE_BYTES; start + CHUNK_FRAME_BYTES <= file.size;) {
        uint32_t length = 0;
        memcpy(&length, file.data + start, FIELD_BYTES);
        length = ntohl(length);
        if (length > file.size - start - CHUNK_FRAME_BYTES)
            return;
        uint32_t checksum = htonl((uint32_t)crc32(0, file.data + start + FIELD_BYTES, FIELD_BYTES + length));
        start += CHUNK_FRAME_BYTES + length;
        memcpy(file.data + start - FIELD_BYTES, &checksum, FIELD_BYTES);
    }
}

static void require_writable(const SideeyeImage *image, const SideeyeImageInfo *info, SideeyeFormat format) {
    char *data = NULL;
    size_t size = 0;
    const SideeyeMetadata metadata = {.dots_per_inch = info->dots_per_inch};
    REQUIRE(!sideeye_image_encode_with(image, format, &metadata, &data, &size, NULL));
    free(data);
}

void fuzz(Bytes input) {
    if (input.size && *input.data == 0x89)
        mend_png_checksums(input);
    const SideeyeDecoding decoding = {.background = SIDEEYE_AUTO_BACKGROUND, .max_pixels = MAX_PIXELS};
    SideeyeImage image;
    SideeyeImageInfo info;
    SideeyeError error;
    if (!succeeded(sideeye_image_decode_with(input.data, input.size, &decoding, &image, &info, &error),
                   &error))
        return;
    REQUIRE(image.width * image.height <= MAX_PIXELS);
    REQUIRE(info.density >= 1 && info.density <= SIDEEYE_MAX_DENSITY);
    require_writable(&image, &info, SIDEEYE_PNG);
    require_writable(&image, &info, SIDEEYE_JPEG);
    sideeye_image_free(&image);
}
