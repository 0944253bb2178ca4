/* The geometry of a view: lines of sight, and true angles about the fixation. */
#ifndef SIDEEYE_VIEWING_VIEW_H
#define SIDEEYE_VIEWING_VIEW_H

#include "vision/scale.h"

#include <math.h>

#define DEGREE (M_PI / 180) /* in radians */

typedef struct {
    double x, y;
} Point;

typedef struct {
    double x, y, z; /* right, down and ahead */
} Direction;

/* An eye before a flat picture, turned to the fixation without a twist. */
typedef struct {
    Point centre;
    double distance_px;
    Direction right, down, ahead;
} Eye;

static inline double view_density(const SideeyeView *view) {
    return view->density > 0 ? view->density : 1;
}

SideeyeStatus view_check(const SideeyeView *view, SideeyeError *error);

/* Refuses a flat picture that is too wide to project. */
SideeyeStatus view_check_field(const SideeyeView *view, int width, int height, SideeyeError *error);

/* From the centre of a flat picture to its farthest corner. */
double view_corner_degrees(const SideeyeView *view, int width, int height);

Eye eye_of(const SideeyeView *view);

/* Where a point lies in the field of vision: a vector from the fixation, whose length is the true angle in
 * radians. */
Point eye_angles(const Eye *eye, Point point);

/* The reverse. False if the line of sight misses the plane; the point is then far out in its direction. */
bool eye_point(const Eye *eye, Point angles, Point *point);

#endif
