/* The options for a gaze file, and what is said about it. */
#ifndef SIDEEYE_CLI_VIDEO_GAZE_H
#define SIDEEYE_CLI_VIDEO_GAZE_H

#include "tool/options.h"
#include "video/gaze.h"

typedef struct {
    const char *path; /* NULL for a fixed gaze */
    GazeSettings settings;
} GazeChoice;

typedef struct {
    Option table[6];
} GazeOptions;

/* Sets `choice` to the defaults, and returns the options that change it. */
GazeOptions gaze_options(GazeChoice *choice);

/* After parsing: reports options that lack a file. */
Exit gaze_check(const Command *command, const GazeChoice *choice);

/* Reads the file for a video of this size, and reports how it was understood, or why not. */
Exit gaze_load(const GazeChoice *choice, int width, int height, Gaze *gaze);

/* Says so if the recording leaves much of a video of this length uncovered. */
void gaze_report_coverage(const Gaze *gaze, double video_seconds);

#endif
