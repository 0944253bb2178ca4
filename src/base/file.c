#include "base/file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 1 << 16 };

static SideeyeStatus too_large(const char *name, size_t limit, SideeyeError *error) {
    return error_set(error, SIDEEYE_ERROR_LIMIT, "%s: larger than the limit of %zu MB", name, limit >> 20);
}

static SideeyeStatus read_to_end(int file, const char *name, size_t limit, Bytes *bytes,
                                 SideeyeError *error) {
    struct stat info;
    if (fstat(file, &info))
        return error_from_errno(error, name);
    if ((size_t)info.st_size > limit)
        return too_large(name, limit, error);
    size_t capacity = 0;
    for (;;) {
        if (bytes->size == capacity) {
            capacity = capacity ? 2 * capacity : (size_t)info.st_size + FIRST_CAPACITY;
            uint8_t *grown = realloc(bytes->data, capacity);
            if (!grown)
                return error_out_of_memory(error);
            bytes->data = grown;
        }
        ssize_t count = read(file, bytes->data + bytes->size, capacity - bytes->size);
        if (count == 0)
            return SIDEEYE_OK;
        if (count < 0 && errno != EINTR)
            return error_from_errno(error, name);
        bytes->size += count > 0 ? (size_t)count : 0;
        if (bytes->size > limit)
            return too_large(name, limit, error);
    }
}

SideeyeStatus file_read(const char *path, size_t limit, Bytes *bytes, SideeyeError *error) {
    *bytes = (Bytes){0};
    const char *name = path ? path : "standard input";
    int file = path ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    if (file < 0)
        return error_from_errno(error, name);
    SideeyeStatus status = read_to_end(file, name, limit, bytes, error);
    if (path)
        close(file);
    if (status) {
        free(bytes->data);
        *bytes = (Bytes){0};
    }
    return status;
}

bool file_is_replaced_whole(const char *path) {
    struct stat info;
    return path && (stat(path, &info) != 0 || S_ISREG(info.st_mode));
}

/* An old file's permissions carry over, and a symbolic link stays one. */
static int create_partial(FileWriter *writer, const char *path) {
    static atomic_uint serial;
    struct stat old = {.st_mode = 0666};
    if (stat(path, &old) == 0) {
        if (access(path, W_OK) != 0 || !realpath(path, writer->target))
            return -1;
    } else if (snprintf(writer->target, sizeof writer->target, "%s", path) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    const char *slash = strrchr(writer->target, '/');
    int folder_length = slash ? (int)(slash + 1 - writer->target) : 0;
    int file = -1;
    do {
        snprintf(writer->partial, sizeof writer->partial, "%.*s.sideeye-%ld-%u.part", folder_length,
                 writer->target, (long)getpid(), atomic_fetch_add(&serial, 1));
        file = open(writer->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old.st_mode & 0777);
    } while (file < 0 && errno == EEXIST);
    return file;
}

bool file_writer_open(FileWriter *writer, const char *path) {
    *writer = (FileWriter){.file = STDOUT_FILENO, .owns_file = path != NULL};
    if (path)
        writer->file =
            file_is_replaced_whole(path) ? create_partial(writer, path) : open(path, O_WRONLY | O_CLOEXEC);
    return writer->file >= 0;
}

bool file_writer_add(const FileWriter *writer, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(writer->file, (const char *)data + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool file_writer_close(const FileWriter *writer, bool is_whole) {
    bool is_kept = (!writer->owns_file || close(writer->file) == 0) && is_whole;
    if (!*writer->partial)
        return is_kept;
    if (is_kept && rename(writer->partial, writer->target) == 0)
        return true;
    int cause = errno;
    unlink(writer->partial);
    errno = cause;
    return false;
}

SideeyeStatus file_write(const char *path, const void *data, size_t size, SideeyeError *error) {
    FileWriter writer;
    if (file_writer_open(&writer, path) && file_writer_close(&writer, file_writer_add(&writer, data, size)))
        return SIDEEYE_OK;
    return error_from_errno(error, path ? path : "standard output");
}
