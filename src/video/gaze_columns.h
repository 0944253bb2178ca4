/* Finds the header of a gaze file, and from it the tracker and the columns that matter. */
#ifndef SIDEEYE_VIDEO_GAZE_COLUMNS_H
#define SIDEEYE_VIDEO_GAZE_COLUMNS_H

#include "video/gaze.h"

/* Each X is followed by its Y, and each width by its height. */
typedef enum {
    COLUMN_TIME,
    COLUMN_X, /* in pixels of the screen or camera */
    COLUMN_Y,
    COLUMN_SHARE_X, /* from 0 to 1 across the stimulus */
    COLUMN_SHARE_Y,
    COLUMN_MEDIA_X, /* where the stimulus was on the screen */
    COLUMN_MEDIA_Y,
    COLUMN_MEDIA_WIDTH,
    COLUMN_MEDIA_HEIGHT,
    COLUMN_SCREEN_WIDTH,
    COLUMN_SCREEN_HEIGHT,
    COLUMN_CONFIDENCE, /* from 0 to 1 */
    COLUMN_BLINK,      /* filled during a blink */
    COLUMN_MOVEMENT,
    COLUMN_SENSOR,
    COLUMN_RECORDING,
    COLUMN_COUNT,
} Column;

enum { NO_COLUMN = -1, MAX_HEADER_LINE = 100 };

typedef struct {
    const char *name;
    const char *headings[COLUMN_COUNT]; /* without units */
    TimeUnit unit;                      /* where the heading has none */
    bool starts_at_first_row;           /* its clock's zero means nothing */
    bool y_rises;
    int camera_width, camera_height; /* zero unless all its recordings have one size */
} Tracker;

typedef struct {
    const Tracker *tracker;
    int places[COLUMN_COUNT]; /* or NO_COLUMN */
    int width;                /* in cells */
    char delimiter;
    TimeUnit unit; /* as the heading of the time states it */
} GazeColumns;

/* Leaves the table on the header's line. */
SideeyeStatus gaze_find_columns(Table *table, GazeColumns *columns, SideeyeError *error);

#endif
