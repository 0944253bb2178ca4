/* One run of `video`, from its checked options to the last frame. */
#ifndef SIDEEYE_CLI_VIDEO_JOB_H
#define SIDEEYE_CLI_VIDEO_JOB_H

#include "cli/video/gaze.h"
#include "tool/viewing.h"
#include "video/yuv.h"

typedef struct {
    const char *input, *output; /* NULL is standard input or output */
    bool is_replay;             /* the input is a still picture */
    double rate, seconds;       /* of a replay; zero seconds is to the end of the gaze */
    Matrix matrix;
    bool marks;
    GazeChoice gaze;
    Viewing viewing;
    const char *model;
    SideeyeSettings settings;
} VideoJob;

Exit video_job_run(const VideoJob *job);

#endif
