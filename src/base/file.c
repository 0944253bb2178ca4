#include "base/file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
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

static bool write_all(int file, const uint8_t *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, data + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool write_and_close(int file, const void *data, size_t size) {
    bool written = write_all(file, data, size);
    return close(file) == 0 && written;
}

/* `old` describes the file that is being replaced, whose permissions carry over, or is NULL. */
static bool write_by_rename(const char *path, const struct stat *old, const void *data, size_t size) {
    static atomic_uint serial;
    const char *slash = strrchr(path, '/');
    char partial[PATH_MAX + 64];
    int file = -1;
    do {
        snprintf(partial, sizeof partial, "%.*s.sideeye-%ld-%u.part", slash ? (int)(slash + 1 - path) : 0,
                 path, (long)getpid(), atomic_fetch_add(&serial, 1));
        file = open(partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? old->st_mode & 0777 : 0666);
    } while (file < 0 && errno == EEXIST);
    if (file < 0)
        return false;
    if (write_and_close(file, data, size) && rename(partial, path) == 0)
        return true;
    int cause = errno;
    unlink(partial);
    errno = cause;
    return false;
}

static bool write_path(const char *path, const void *data, size_t size) {
    struct stat old;
    if (stat(path, &old))
        return write_by_rename(path, NULL, data, size);
    if (!S_ISREG(old.st_mode)) { // renaming would replace a pipe or /dev/null itself
        int file = open(path, O_WRONLY | O_CLOEXEC);
        return file >= 0 && write_and_close(file, data, size);
    }
    char target[PATH_MAX]; // a symbolic link stays one
    return access(path, W_OK) == 0 && realpath(path, target) && write_by_rename(target, &old, data, size);
}

SideeyeStatus file_write(const char *path, const void *data, size_t size, SideeyeError *error) {
    bool written = path ? write_path(path, data, size) : write_all(STDOUT_FILENO, data, size);
    return written ? SIDEEYE_OK : error_from_errno(error, path ? path : "standard output");
}
