/* Where a person looked, and when, from an eye tracker's file. docs/gaze-files.md has the rules. */
#ifndef SIDEEYE_VIDEO_GAZE_H
#define SIDEEYE_VIDEO_GAZE_H

#include "tool/table.h"

enum { GAZE_MAX_SAMPLES = 10000000, GAZE_MAX_SECONDS = 24 * 60 * 60 };

#define TIME_UNIT_WORDS "auto|s|ms|us|ns"
typedef enum { TIME_UNKNOWN, TIME_S, TIME_MS, TIME_US, TIME_NS } TimeUnit;

typedef struct {
    double x, y;
} GazePoint;

/* The video's edges in the file's coordinates. All zeros leaves them to the file. */
typedef struct {
    double left, top, right, bottom;
} GazeArea;

typedef struct {
    int width, height; /* of the video */
    GazeArea area;
    TimeUnit unit;
    bool has_start;
    Number start;          /* the file's time at the first frame */
    double offset_seconds; /* how much later than that the first frame is */
} GazeSettings;

typedef struct {
    double seconds;  /* from the start of the video */
    GazePoint point; /* in the video's pixels */
} GazeSample;

typedef struct {
    GazeSample *samples; /* in order of time; at least one */
    size_t count;
    size_t lost, outside; /* samples without a position, and those whose position is off the video */
    double end_seconds;   /* of the last sample, with a position or not */
    const char *tracker, *unit;
} Gaze;

/* Takes any bytes, also from memory through fmemopen. A message names the line, but not the file. */
SideeyeStatus gaze_read(FILE *file, const GazeSettings *settings, Gaze *gaze, SideeyeError *error);
void gaze_free(Gaze *gaze);

/* The latest position by then, or else the first: always one that was recorded. */
GazePoint gaze_at(const Gaze *gaze, double seconds);

#endif
