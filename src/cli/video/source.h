/* What `video` foveates: a stream or a still picture, and the gaze at each of its frames. */
#ifndef SIDEEYE_CLI_VIDEO_SOURCE_H
#define SIDEEYE_CLI_VIDEO_SOURCE_H

#include "cli/video/job.h"
#include "tool/scene.h"
#include "video/y4m.h"

typedef struct {
    const char *name;
    int file;    /* the stream, just after its header; -1 for a replay */
    Scene scene; /* only a replay's has pixels */
    Y4mHeader header;
    Gaze gaze;   /* without samples if the gaze is fixed */
    long frames; /* zero for a pipe */
} VideoSource;

/* Reports any failure. Close the source whatever the outcome. */
Exit source_open(const VideoJob *job, VideoSource *source);
void source_close(VideoSource *source);

SideeyeView source_view(const VideoSource *source, long frame);

#endif
