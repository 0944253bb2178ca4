#include "cli/clashes.h"

#include "cli/memory.h"
#include "cli/paths.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    struct stat file;
    const char *name;
} Source;

typedef struct {
    char *resolved; /* NULL is standard output */
    const Job *job;
} Target;

static int compare_sources(const void *a, const void *b) {
    return compare_identities(&((const Source *)a)->file, &((const Source *)b)->file);
}

static int compare_targets(const void *a, const void *b) {
    const Target *first = a;
    const Target *second = b;
    int order = strcmp(first->resolved, second->resolved);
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
        if (!find_file(targets[i].resolved, STDOUT_FILENO, &key.file))
            continue;
        const Source *lost = bsearch(&key, sources, count, sizeof *sources, compare_sources);
        if (lost)
            status = report_exit(EXIT_USAGE, "writing %s would overwrite the input %s; choose another output",
                                 job_output_name(targets[i].job), lost->name);
    }
    free(sources);
    return status;
}

static Exit refuse_collisions(Target *targets, size_t count) {
    qsort(targets, count, sizeof *targets, compare_targets);
    for (const Target *target = targets + 1; target < targets + count; target++)
        if (strcmp(target[-1].resolved, target->resolved) == 0)
            return report_exit(EXIT_USAGE, "%s and %s would both be written to %s; rename one",
                               target[-1].job->input, target->job->input, target->job->output);
    return EXIT_DONE;
}

Exit refuse_clashes(const Plan *plan, const char *model) {
    Target *targets = allocate_zeroed(plan->count, sizeof *targets);
    for (size_t i = 0; i < plan->count; i++) {
        const Job *job = &plan->jobs[i];
        targets[i] = (Target){job->output ? path_resolve(job->output) : NULL, job};
    }
    Exit status = refuse_overwrites(plan, model, targets);
    if (!status && plan->folder)
        status = refuse_collisions(targets, plan->count);
    for (size_t i = 0; i < plan->count; i++)
        free(targets[i].resolved);
    free(targets);
    return status;
}
