/* Looking for a patch of one picture near its place in another: the measure of shape. */
#ifndef SIDEEYE_EVAL_PATCH_H
#define SIDEEYE_EVAL_PATCH_H

#include "eval/plane.h"

enum {
    PATCH_PX = 24,
    PATCH_REACH_PX = 16, /* of the search for a patch, each way */
};

/* The features that make up a shape. */
#define SHAPE_BAND                                                                                           \
    { 0.7, 4 }

/* A square within a plane of levels. */
typedef struct {
    Plane plane;
    int left, top;
    double norm;
} Patch;

typedef struct {
    int left, top; /* may be partly beyond the plane, which counts as zeros there */
    double correlation;
    double norm;   /* by which the correlation was divided */
    bool is_faint; /* so that norm is a floor, and not the match's own */
} Match;

typedef struct {
    Match best, most_inverted;
} Matches;

Patch patch_at(Plane plane, int left, int top);
bool patch_is_blank(Patch patch);

/* The patch is not blank. */
Matches patch_search(Patch patch, Plane candidate);

#endif
