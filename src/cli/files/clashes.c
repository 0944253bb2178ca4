#include "cli/files/clashes.h"

#include "cli/batch/letter_case.h"
#include "tool/memory.h"
#include "tool/paths.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    struct stat file;
    const char *name;
} Source;

typedef struct {
    char *resolved; /* NULL is standard output */
    char *key;      /* what is compared: `resolved`, or its letters in one case */
    const Job *job;
    bool may_exist;
} Target;

/* Outputs mostly come folder by folder, and resolving each from the root would be slow on a network. */
typedef struct {
    char *given, *resolved;
    bool exists;
} Folder;

static int compare_sources(const void *a, const void *b) {
    return compare_identities(&((const Source *)a)->file, &((const Source *)b)->file);
}

/* The slash comes first, so that what lies in a folder directly follows that folder's name. */
static int rank_of(char letter) {
    return letter == '/' ? 1 : 2 * (unsigned char)letter;
}

static int compare_targets(const void *a, const void *b) {
    const Target *first = a;
    const Target *second = b;
    size_t same = 0;
    while (first->key[same] && first->key[same] == second->key[same])
        same++;
    int order = rank_of(first->key[same]) - rank_of(second->key[same]);
    return order ? order : (first->job > second->job) - (first->job < second->job);
}

/* Only a regular file has contents to lose. A NULL path stands for `stream`. */
static bool find_file(const char *path, int stream, struct stat *file) {
    return (path ? stat(path, file) : fstat(stream, file)) == 0 && S_ISREG(file->st_mode);
}

static Exit refuse_overwrites(const Plan *plan, const char *model, const Target *targets) {
    Source *sources = allocate_zeroed(plan->count + 1, sizeof *sources);
    sources[0].name = model;
    size_t count = find_file(model, STDIN_FILENO, &sources[0].file);
    for (size_t i = 0; i < plan->count; i++) {
        sources[count].name = job_input_name(&plan->jobs[i]);
        count += find_file(plan->jobs[i].input, STDIN_FILENO, &sources[count].file);
    }
    qsort(sources, count, sizeof *sources, compare_sources);
    Exit status = EXIT_DONE;
    for (size_t i = 0; i < plan->count && !status; i++) {
        Source key;
        if (!targets[i].may_exist || !find_file(targets[i].resolved, STDOUT_FILENO, &key.file))
            continue;
        const Source *lost = bsearch(&key, sources, count, sizeof *sources, compare_sources);
        if (lost)
            status = report_exit(EXIT_USAGE, "writing %s would overwrite the input %s; choose another output",
                                 job_output_name(targets[i].job), lost->name);
    }
    free(sources);
    return status;
}

static bool collide(const Target *first, const Target *second) {
    size_t length = strlen(first->key);
    return strncmp(first->key, second->key, length) == 0 &&
           (!second->key[length] || second->key[length] == '/');
}

static Exit report_collision(const Target *first, const Target *second, const char *where) {
    if (strcmp(first->key, second->key) == 0)
        return report_exit(EXIT_USAGE, "%s and %s would both be written to %s%s; rename one",
                           first->job->input, second->job->input, second->job->output, where);
    return report_exit(EXIT_USAGE, "%s would be written to %s, which %s needs as a folder%s; rename one",
                       first->job->input, first->job->output, second->job->input, where);
}

static Exit refuse_collisions(Target *targets, size_t count) {
    qsort(targets, count, sizeof *targets, compare_targets);
    for (size_t i = 1; i < count; i++)
        if (collide(&targets[i - 1], &targets[i]))
            return report_collision(&targets[i - 1], &targets[i], "");
    return EXIT_DONE;
}

/* A.png and a.png are fair names for two letters, so they are refused only where they are one file. */
static Exit refuse_case_collisions(Target *targets, size_t count, const char *folder) {
    locale_t letters = case_rules_open();
    for (size_t i = 0; i < count; i++)
        targets[i].key = case_fold(letters, targets[i].resolved);
    case_rules_close(letters);
    qsort(targets, count, sizeof *targets, compare_targets);
    size_t second = 1;
    while (second < count && !collide(&targets[second - 1], &targets[second]))
        second++;
    Exit status = EXIT_DONE;
    if (second < count && folder_ignores_case(folder))
        status =
            report_collision(&targets[second - 1], &targets[second], ", on a file system that ignores case");
    for (size_t i = 0; i < count; i++)
        free(targets[i].key);
    return status;
}

static void folder_free(Folder *folder) {
    free(folder->given);
    free(folder->resolved);
}

static void enter_folder_of(const char *path, Folder *folder) {
    char *parent = path_parent(path);
    if (folder->given && strcmp(parent, folder->given) == 0) {
        free(parent);
        return;
    }
    folder_free(folder);
    char *resolved = path_resolve(parent);
    *folder = (Folder){parent, resolved, path_is_folder(resolved)};
}

static Target target_of(const Job *job, Folder *last) {
    if (!job->output)
        return (Target){.job = job, .may_exist = true};
    enter_folder_of(job->output, last);
    char *path = path_join(last->resolved, path_name(job->output));
    struct stat info;
    bool exists = last->exists && lstat(path, &info) == 0;
    if (exists && !S_ISREG(info.st_mode)) {
        free(path);
        path = path_resolve(job->output);
    }
    return (Target){path, path, job, exists};
}

Exit refuse_clashes(const Plan *plan, const char *model) {
    Target *targets = allocate_zeroed(plan->count, sizeof *targets);
    Folder last = {0};
    bool any_may_exist = false;
    for (size_t i = 0; i < plan->count; i++) {
        targets[i] = target_of(&plan->jobs[i], &last);
        any_may_exist |= targets[i].may_exist;
    }
    folder_free(&last);
    Exit status = any_may_exist ? refuse_overwrites(plan, model, targets) : EXIT_DONE;
    if (!status && plan->folder)
        status = refuse_collisions(targets, plan->count);
    if (!status && plan->folder)
        status = refuse_case_collisions(targets, plan->count, plan->folder);
    for (size_t i = 0; i < plan->count; i++)
        free(targets[i].resolved);
    free(targets);
    return status;
}
