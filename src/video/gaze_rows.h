/* The rows of a gaze file, still in its own units. */
#ifndef SIDEEYE_VIDEO_GAZE_ROWS_H
#define SIDEEYE_VIDEO_GAZE_ROWS_H

#include "video/gaze_columns.h"

typedef struct {
    double time;      /* since the first row */
    GazePoint pixels; /* of the screen or camera; NaN if the row does not say */
    GazePoint shares; /* of the stimulus, from its top left; likewise */
    long line;
} GazeRow;

typedef struct {
    GazeColumns columns;
    GazeRow *rows; /* those with a position, in the file's order */
    size_t count, capacity;
    size_t lost; /* the others, without events and other sensors' rows */
    Number first_time;
    GazeRow last; /* the time and line of the latest row, with a position or not */
    bool has_pixels, has_shares;
    GazePoint screen; /* its size, or zeros */
} GazeRows;

/* The caller frees `rows->rows`, whatever the outcome. */
SideeyeStatus gaze_read_rows(FILE *file, GazeRows *rows, SideeyeError *error);

#endif
