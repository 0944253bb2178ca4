#include "video/writer.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>

SideeyeStatus writer_frame(const FileWriter *writer, const Y4mHeader *header, long frame,
                           const uint8_t *samples, SideeyeError *error) {
    if (file_writer_add(writer, header->line, frame ? 0 : strlen(header->line)) &&
        file_writer_add(writer, Y4M_FRAME_LINE, strlen(Y4M_FRAME_LINE)) &&
        file_writer_add(writer, samples, yuv_frame_bytes(&header->format)))
        return SIDEEYE_OK;
    if (errno == EPIPE)
        return error_set(error, SIDEEYE_ERROR_FILE, "the program that reads it closed the pipe at frame %ld",
                         frame + 1);
    return error_from_errno(error, NULL);
}
