/* Fixations and viewing set-ups; see docs/viewing.md. Part of sideeye.h, which is the header to include. */
#ifndef SIDEEYE_PUBLIC_VIEW_H
#define SIDEEYE_PUBLIC_VIEW_H

#include "error.h"

#define SIDEEYE_MAX_COORDINATE 1e6
#define SIDEEYE_MAX_UNIFORM_PX 400
#define SIDEEYE_PAPER_PIXELS_PER_DEGREE 49.0
#define SIDEEYE_PAPER_FOVEA_PX 64.0
#define SIDEEYE_MIN_PIXELS_PER_DEGREE 0.001
#define SIDEEYE_MAX_PIXELS_PER_DEGREE 1e5
#define SIDEEYE_MAX_DENSITY 4
#define SIDEEYE_MAX_FIELD_DEGREES 160 /* of a flat picture, from corner to corner */
#define SIDEEYE_DESCRIPTION_BYTES 512

/* One glance at one picture. Lengths are in the picture's own pixels, whatever its density. */
typedef struct {
    double x, y;     /* the fixation, which may lie outside the picture */
    double fovea_px; /* pixels within this distance of the fixation are kept as they are */
    uint64_t seed;
    /* If not zero, every pixel is seen at this eccentricity, in 1x pixels, and there is no fixation or
     * fovea. "blur" and "fgn" refuse it. */
    double uniform_px;
    double pixels_per_degree; /* of visual angle, at the centre; it sets the acuity. Zero is the paper's 49 */
    double density;           /* 2 for a 2x screenshot, which is seen as its 1x twin is. Zero is 1 */
    double centre_x, centre_y; /* the point straight ahead of the eye */
    /* A flat screen or a camera's frame, on which a degree covers more pixels away from the centre, and so
     * does the fovea. If false, a degree is the same everywhere. */
    bool is_flat;
} SideeyeView;

typedef enum {
    SIDEEYE_PRESET_NONE,
    SIDEEYE_PRESET_PHONE,
    SIDEEYE_PRESET_LAPTOP,
    SIDEEYE_PRESET_DESKTOP,
    SIDEEYE_PRESET_CAR,
} SideeyePreset;

typedef enum { SIDEEYE_FOVEA_PAPER, SIDEEYE_FOVEA_PIXELS, SIDEEYE_FOVEA_DEGREES } SideeyeFoveaUnit;

/* How pictures are seen. Zero means "not given", and all zeros is the paper's set-up. Give at most one of a
 * screen, a camera and pixels per degree. */
typedef struct {
    SideeyePreset preset;                /* a screen; it supplies whichever of the next two is zero */
    double screen_width_cm, distance_cm; /* the picture fills this width */
    double field_degrees;                /* a camera's, across the picture's width */
    double pixels_per_degree;            /* the same everywhere, in the picture's own pixels */
    double density;                      /* from 1 to SIDEEYE_MAX_DENSITY, as SideeyeImageInfo gives it */
    double fovea;                        /* its radius, in the unit below */
    SideeyeFoveaUnit fovea_unit;         /* SIDEEYE_FOVEA_PAPER is 1.31 degrees, whatever `fovea` is */
} SideeyeSetup;

/* The centre of a picture of this size, in the paper's set-up, with seed 0. */
SIDEEYE_API SideeyeView sideeye_default_view(int width, int height);

/* The same in any set-up. Fails for one that is contradictory or out of range. */
SIDEEYE_API SideeyeStatus sideeye_setup_view(const SideeyeSetup *setup, int width, int height,
                                             SideeyeView *view, SideeyeError *error);

/* The part of that check which needs no picture. */
SIDEEYE_API SideeyeStatus sideeye_check_setup(const SideeyeSetup *setup, SideeyeError *error);

/* One line for people: the set-up, and the view that sideeye_setup_view made of it. */
SIDEEYE_API void sideeye_describe_setup(const SideeyeSetup *setup, const SideeyeView *view,
                                        char text[SIDEEYE_DESCRIPTION_BYTES]);

/* The true angle between the fixation and a point, in degrees. */
SIDEEYE_API double sideeye_view_eccentricity(const SideeyeView *view, double x, double y);

/* The point that lies `degrees` from the fixation, in a direction that turns clockwise from the right. False
 * if that line of sight misses the picture's plane. */
SIDEEYE_API bool sideeye_view_point(const SideeyeView *view, double degrees, double direction_degrees,
                                    double *x, double *y);

/* From the centre to a point `degrees` away from it. Infinite if a flat picture has no such point. */
SIDEEYE_API double sideeye_view_offset_px(const SideeyeView *view, double degrees);

#endif
