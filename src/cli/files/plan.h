/* Which picture goes to which file. */
#ifndef SIDEEYE_CLI_FILES_PLAN_H
#define SIDEEYE_CLI_FILES_PLAN_H

#include "cli/batch/list.h"

/* The words of --format, in the order of SideeyeFormat. */
#define FORMAT_WORDS "png|jpg"
enum { FORMAT_NOT_GIVEN = -1 };

typedef struct {
    char *input, *output; /* NULL is standard input or output */
} Job;

typedef struct {
    Job *jobs;
    Override *overrides; /* one for each job that plan_make made */
    size_t count;
    SideeyeFormat format;
    const char *folder; /* where the outputs go, or NULL if there is one file */
    size_t other_files; /* left out of folders as not being pictures */
    bool is_incomplete; /* a folder was unreadable or held no pictures, which has been reported */
} Plan;

/* `format` is a SideeyeFormat or FORMAT_NOT_GIVEN. Reports what is wrong, and changes nothing on disk.
 * The caller frees the plan even after a failure. */
Exit plan_make(const Operands *inputs, const char *output, int format, Plan *plan);
void plan_free(Plan *plan);

/* Drops the jobs for which `keeps` is false. */
void plan_filter(Plan *plan, bool (*keeps)(const Plan *plan, const Job *job, const void *user),
                 const void *user);

const char *job_input_name(const Job *job);
const char *job_output_name(const Job *job);

#endif
