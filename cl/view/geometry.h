/* Viewing geometry, for the host and the kernels alike. */
#ifndef SIDEEYE_CL_GEOMETRY_H
#define SIDEEYE_CL_GEOMETRY_H

/* The loss sets in over this share of the fovea's radius, beyond its rim. */
#define RIM_WIDTH_FOVEAS 0.75F

/* In a ring's own pixels: it fades to half its resolution, then gives way to the next ring out. */
#define RING_FADE_START_PX 280.0F
#define RING_SWITCH_START_PX 400.0F
#define RING_END_PX 412.0F

#define QUAD_PX 4 /* pixels of a row that a kernel works on abreast; a window is whole quads wide */

/* The part of a picture that is computed at one resolution. Lengths are in pixels of that resolution. */
typedef struct {
    int left, top;               /* of the window, in the picture */
    int width, height;           /* of the window, which repeats the picture's last row and column to fill */
    int real_width, real_height; /* without those repeats */
    int picture_width, picture_height;
    float gaze_x, gaze_y; /* from the window's corner */
    float fovea, pixels_per_degree;
    float uniform; /* if not zero, the eccentricity everywhere, and the gaze and fovea mean nothing */
    int octave;    /* halvings from full resolution */
    unsigned int seed;
} Ring;

/* What drives every loss: zero in the fovea, and the plain distance beyond the rim. */
static inline float effective_eccentricity(float distance, float fovea) {
    float rim = RIM_WIDTH_FOVEAS * fovea;
    float beyond = distance - fovea;
    return beyond <= 0 ? 0 : beyond >= rim ? distance : distance * beyond / rim;
}

#endif
