/* The lattice of one size of patch, for the host and the kernels alike. */
#ifndef SIDEEYE_CL_PATCH_H
#define SIDEEYE_CL_PATCH_H

#define PATCH_MAX_PITCH_PX 24

typedef struct {
    int first_column,
        first_row; /* counted from the picture's corner, so patches stay put as the gaze moves */
    int columns, rows;
    int pitch;
    float eccentricity; /* that the size and the shifts are meant for */
    float inner, outer; /* patches centred between these eccentricities are painted */
    unsigned int seed;
} PatchLattice;

#endif
