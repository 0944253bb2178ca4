/* Shards on other nodes write into the same folders, and neither locks nor clocks can be trusted across
 * nodes. But a picture is encoded first and written at once, so a live partial file is soon gone. A shard
 * that stalls for longer, and loses its file, writes it again. */
#include "cli/batch/leftovers.h"

#include "tool/memory.h"
#include "tool/paths.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { GRACE_SECONDS = 1, SIGNATURE_BYTES = 2 };

static int is_partial(const struct dirent *entry) {
    return fnmatch(SIDEEYE_PARTIAL_FILES, entry->d_name, 0) == 0;
}

static void search_folder(const char *folder, Leftovers *leftovers) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_partial, NULL);
    for (int i = 0; i < count; i++) {
        leftovers->paths = make_room(leftovers->paths, leftovers->count, sizeof *leftovers->paths);
        leftovers->paths[leftovers->count++] = path_join(folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

Leftovers leftovers_find(const Plan *plan) {
    Leftovers leftovers = {0};
    size_t count = plan->folder ? plan->count : 0;
    char **folders = allocate_zeroed(count, sizeof *folders);
    for (size_t i = 0; i < count; i++)
        folders[i] = path_parent(plan->jobs[i].output);
    qsort(folders, count, sizeof *folders, compare_texts);
    for (size_t i = 0; i < count; i++) {
        if (i + 1 == count || strcmp(folders[i], folders[i + 1]) != 0)
            search_folder(folders[i], &leftovers);
        free(folders[i]);
    }
    free(folders);
    return leftovers;
}

/* By the process number in the file's name, on this node. */
static bool writer_may_live(const char *path) {
    long process = strtol(strchr(path_name(path), '-') + 1, NULL, 10);
    return process > 0 && process <= INT_MAX && process != getpid() && getpgid((pid_t)process) >= 0;
}

/* A video's partial file lives as long as its run, and is empty until the first frame. */
static bool may_be_picture(const char *path) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0)
        return false;
    char start[SIGNATURE_BYTES];
    ssize_t size = read(file, start, sizeof start);
    close(file);
    if (size <= 0)
        return size == 0 && !writer_may_live(path);
    return memcmp(start, "\x89P", (size_t)size) == 0 || memcmp(start, "\xff\xd8", (size_t)size) == 0;
}

void leftovers_remove(Leftovers *leftovers) {
    if (leftovers->count)
        nanosleep(&(struct timespec){.tv_sec = GRACE_SECONDS}, NULL);
    size_t removed = 0;
    for (size_t i = 0; i < leftovers->count; i++) {
        removed += may_be_picture(leftovers->paths[i]) && unlink(leftovers->paths[i]) == 0;
        free(leftovers->paths[i]);
    }
    if (removed)
        report("removed %zu partial file%s of an earlier run", removed, plural(removed));
    free(leftovers->paths);
    *leftovers = (Leftovers){0};
}
