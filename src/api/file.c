#include "base/file.h"

SideeyeStatus sideeye_write_file(const char *path, const void *data, size_t size, SideeyeError *error) {
    return file_write(path, data, size, error);
}
