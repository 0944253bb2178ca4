#include "video/reader.h"

#include "base/error.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATIENCE_MS = 100 };

/* Fewer bytes than `size` are read only at the end of the stream. */
static SideeyeStatus read_bytes(const Reader *reader, void *data, size_t size, size_t *done,
                                SideeyeError *error) {
    for (*done = 0; *done < size;) {
        if (poll(&(struct pollfd){.fd = reader->file, .events = POLLIN}, 1, PATIENCE_MS) <= 0) {
            if (reader->gives_up && reader->gives_up(reader->user))
                return SIDEEYE_STOPPED;
            continue;
        }
        ssize_t count = read(reader->file, (char *)data + *done, size - *done);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR && errno != EAGAIN)
            return error_from_errno(error, NULL);
        *done += count > 0 ? (size_t)count : 0;
    }
    return SIDEEYE_OK;
}

/* No line is shorter than a frame's. Past that it goes byte by byte, so that no sample is read with it. */
static SideeyeStatus read_line(const Reader *reader, char line[Y4M_MAX_LINE_BYTES], size_t *length,
                               SideeyeError *error) {
    SideeyeStatus status = read_bytes(reader, line, strlen(Y4M_FRAME_LINE), length, error);
    for (size_t count = *length;
         !status && count && line[*length - 1] != '\n' && *length < Y4M_MAX_LINE_BYTES; *length += count)
        status = read_bytes(reader, line + *length, 1, &count, error);
    return status;
}

SideeyeStatus reader_header(const Reader *reader, Y4mHeader *header, SideeyeError *error) {
    char line[Y4M_MAX_LINE_BYTES];
    size_t length = 0;
    SideeyeStatus status = read_line(reader, line, &length, error);
    return status ? status : y4m_parse_header(line, length, header, error);
}

/* True also of what is left of one at the end of a stream. */
static bool is_frame_line(const char *line, size_t length) {
    size_t word = strlen(Y4M_FRAME_LINE) - 1;
    if (length <= word)
        return memcmp(line, Y4M_FRAME_LINE, length) == 0;
    return memcmp(line, Y4M_FRAME_LINE, word) == 0 && (line[word] == '\n' || line[word] == ' ') &&
           length < Y4M_MAX_LINE_BYTES;
}

SideeyeStatus reader_frame(const Reader *reader, long frame, uint8_t *samples, size_t size,
                           SideeyeError *error) {
    char line[Y4M_MAX_LINE_BYTES];
    size_t length = 0;
    SideeyeStatus status = read_line(reader, line, &length, error);
    if (status)
        return status;
    if (!length)
        return frame ? SIDEEYE_STOPPED : error_set(error, SIDEEYE_ERROR_FORMAT, "the video has no frames");
    if (!is_frame_line(line, length))
        return error_set(
            error, SIDEEYE_ERROR_FORMAT,
            "frame %ld does not start with FRAME: the video is damaged, or not as its header says",
            frame + 1);
    size_t done = 0;
    status = read_bytes(reader, samples, size, &done, error);
    if (!status && done < size)
        return error_set(error, SIDEEYE_ERROR_FORMAT,
                         "the video is cut short in frame %ld, after %zu of its %zu bytes", frame + 1, done,
                         size);
    return status;
}

long reader_count_frames(const Reader *reader, const Y4mHeader *header) {
    struct stat info;
    if (fstat(reader->file, &info) != 0 || !S_ISREG(info.st_mode) ||
        (size_t)info.st_size < strlen(header->line))
        return 0;
    size_t frame_bytes = strlen(Y4M_FRAME_LINE) + yuv_frame_bytes(&header->format);
    return (long)(((size_t)info.st_size - strlen(header->line)) / frame_bytes);
}
