#include "video/writer.h"

#include "video/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool writer_makes_file(const char *path) {
    struct stat info;
    return path && (stat(path, &info) != 0 || S_ISREG(info.st_mode));
}

/* An old file's permissions carry over, and a symbolic link stays one. */
static int create_partial(Writer *writer, const char *path) {
    struct stat old;
    mode_t mode = stat(path, &old) == 0 ? old.st_mode & 0777 : 0666;
    if (!realpath(path, writer->target))
        snprintf(writer->target, sizeof writer->target, "%s", path);
    const char *slash = strrchr(writer->target, '/');
    int file = -1;
    unsigned serial = 0;
    do {
        snprintf(writer->partial, sizeof writer->partial, "%.*s.sideeye-%ld-%u.part",
                 slash ? (int)(slash + 1 - writer->target) : 0, writer->target, (long)getpid(), serial++);
        file = open(writer->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    } while (file < 0 && errno == EEXIST);
    return file;
}

SideeyeStatus writer_open(Writer *writer, const char *path, SideeyeError *error) {
    *writer = (Writer){.file = STDOUT_FILENO};
    if (path)
        writer->file =
            writer_makes_file(path) ? create_partial(writer, path) : open(path, O_WRONLY | O_CLOEXEC);
    return writer->file < 0 ? system_failure(error) : SIDEEYE_OK;
}

static bool write_all(int file, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, (const char *)data + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

SideeyeStatus writer_frame(Writer *writer, const Y4mHeader *header, long frame, const uint8_t *samples,
                           SideeyeError *error) {
    if (write_all(writer->file, header->line, frame ? 0 : strlen(header->line)) &&
        write_all(writer->file, Y4M_FRAME_LINE, strlen(Y4M_FRAME_LINE)) &&
        write_all(writer->file, samples, yuv_frame_bytes(&header->format)))
        return SIDEEYE_OK;
    if (errno == EPIPE)
        return failure(error, SIDEEYE_ERROR_FILE, "the program that reads it closed the pipe at frame %ld",
                       frame + 1);
    return system_failure(error);
}

SideeyeStatus writer_close(Writer *writer, bool is_whole, SideeyeError *error) {
    bool succeeded = writer->file == STDOUT_FILENO || close(writer->file) == 0;
    if (*writer->partial && is_whole && succeeded)
        succeeded = rename(writer->partial, writer->target) == 0;
    SideeyeStatus status = is_whole && !succeeded ? system_failure(error) : SIDEEYE_OK;
    if (*writer->partial && !(is_whole && succeeded))
        unlink(writer->partial);
    return status;
}
