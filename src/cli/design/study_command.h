/* A study from the command line: files in, a report out. */
#ifndef SIDEEYE_CLI_DESIGN_STUDY_COMMAND_H
#define SIDEEYE_CLI_DESIGN_STUDY_COMMAND_H

#include "cli/design/job.h"
#include "cli/render/settings.h"
#include "design/study.h"

typedef struct {
    Request request;
    Renderer renderer;
    const char *output;
    int format;
} StudyJob;

typedef struct {
    Option own[4];
    RequestOptions request;
    DeviceOptions device;
} StudyOptions;

/* Sets `job` to the defaults, and returns the options that change it. */
StudyOptions study_options(StudyJob *job);

Exit study_run(const Command *command, StudyJob *job, Arrange *arrange, const Operands *inputs);

#endif
