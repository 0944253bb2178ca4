/* A Y4M stream, through the conversion of its frames. */
#include "base/pixels.h"
#include "support.h"
#include "video/reader.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PIXELS = 1 << 16 };

static void convert(const YuvFormat *format, const uint8_t *samples, size_t size) {
    uint8_t *rgb = malloc(RGB_BYTES * (size_t)format->width * (size_t)format->height);
    uint8_t *again = memcpy(malloc(size), samples, size);
    yuv_to_rgb(format, samples, rgb);
    yuv_from_rgb(format, rgb, rgb, again);
    REQUIRE(memcmp(again, samples, size) == 0);
    yuv_from_rgb(format, rgb, NULL, again);
    free(again);
    free(rgb);
}

static void read_frames(const Reader *reader, const Y4mHeader *header) {
    size_t size = yuv_frame_bytes(&header->format);
    uint8_t *samples = malloc(size);
    SideeyeError error;
    SideeyeStatus status = SIDEEYE_OK;
    for (long frame = 0; !(status = reader_frame(reader, frame, samples, size, &error)); frame++) {
        REQUIRE(frame < reader_count_frames(reader, header));
        convert(&header->format, samples, size);
    }
    REQUIRE(status == SIDEEYE_STOPPED || !succeeded(status, &error));
    free(samples);
}

void fuzz(Bytes input) {
    Y4mHeader header;
    SideeyeError error;
    bool is_valid = succeeded(y4m_parse_header(input.data, input.size, &header, &error), &error);
    const Reader reader = {.file = open(path_holding(input), O_RDONLY)};
    REQUIRE(succeeded(reader_header(&reader, &header, &error), &error) == is_valid);
    if (is_valid && header.format.width * header.format.height <= MAX_PIXELS)
        read_frames(&reader, &header);
    close(reader.file);
}
