#include "device/cache.h"

#include "base/random.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_ENTRY_BYTES = 256 << 20, CHECKSUM_BYTES = sizeof(uint64_t) };

static bool entry_path(const Device *device, const char *entry, char path[PATH_MAX]) {
    const char *root = getenv("XDG_CACHE_HOME");
    const char *under_root = "";
    if (!root || !*root) {
        root = getenv("HOME");
        under_root = "/.cache";
    }
    if (!root || !*root)
        return false;
    const SideeyeDeviceInfo *info = &device->info;
    unsigned long long key = hash_text(hash_text(hash_text(0, info->name), info->platform), info->driver);
    return snprintf(path, PATH_MAX, "%s%s/sideeye-cl/%016llx/%s", root, under_root, key, entry) < PATH_MAX;
}

static void make_parents(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

bool cache_read(const Device *device, const char *entry, Bytes *contents) {
    char path[PATH_MAX];
    *contents = (Bytes){0};
    if (!entry_path(device, entry, path) || file_read(path, MAX_ENTRY_BYTES, contents, NULL))
        return false;
    if (contents->size >= CHECKSUM_BYTES) {
        contents->size -= CHECKSUM_BYTES;
        uint64_t checksum = hash_bytes(0, contents->data, contents->size);
        if (memcmp(&checksum, contents->data + contents->size, CHECKSUM_BYTES) == 0)
            return true;
    }
    free(contents->data);
    *contents = (Bytes){0};
    return false;
}

bool cache_write(const Device *device, const char *entry, Bytes contents) {
    char path[PATH_MAX];
    uint8_t *file = entry_path(device, entry, path) ? malloc(contents.size + CHECKSUM_BYTES) : NULL;
    if (!file)
        return false;
    uint64_t checksum = hash_bytes(0, contents.data, contents.size);
    memcpy(file, contents.data, contents.size);
    memcpy(file + contents.size, &checksum, CHECKSUM_BYTES);
    make_parents(path);
    bool stored = file_write(path, file, contents.size + CHECKSUM_BYTES, NULL) == SIDEEYE_OK;
    free(file);
    return stored;
}
