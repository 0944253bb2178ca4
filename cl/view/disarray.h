/* The disarray's calibration and layout, for the host and the kernels alike. docs/models.md explains it.
 * A length in ECCENTRICITIES is a share of the distance from the gaze. */
#ifndef SIDEEYE_CL_DISARRAY_H
#define SIDEEYE_CL_DISARRAY_H

#define PATCH_PITCH_ECCENTRICITIES 0.05F
#define PATCH_MIN_PITCH_PX 3
#define PATCH_MAX_PITCH_PX 12
#define PATCH_JITTER_PITCHES 0.3F

#define GUIDE_CHANNELS 8
#define GUIDE_SIGMA_PX 1.9F
#define GUIDE_SIGMA_ECCENTRICITIES 0.02F
#define GUIDE_CONTRAST_FLOOR 0.01F
#define GUIDE_ENERGY_FLOOR 1e-6F

/* Clutter is many corners, spread widely. Without either, a patch's tolerance falls to zero. */
#define CORNERS_SIGMA_ECCENTRICITIES 0.1F
#define CORNERS_FEW 0.4F
#define CORNERS_MANY 1.0F
#define SPREAD_STEP_ECCENTRICITIES 0.1F
#define SPREAD_STEPS 2 /* each way */
#define SPREAD_NARROW 0.12F
#define SPREAD_WIDE 0.28F

#define CONTOUR_COHERENCE 0.75F
#define CONTOUR_LENGTH_ECCENTRICITIES 0.08F
#define CONTOUR_STRENGTH_RATIO 2.0F

#define SHIFT_CANDIDATES 64
#define SHIFT_SHORTEST_ECCENTRICITIES 0.1F
#define SHIFT_LONGEST_ECCENTRICITIES 0.28F
#define SHIFT_TANGENTIAL_RATIO 0.6F /* crowding reaches farther along a radius than across it */
#define SHIFT_FIRST_REACH_ECCENTRICITIES 0.32F
#define SHIFT_LAST_REACH_ECCENTRICITIES 0.057F
#define SHIFT_NAME_STRIDE 1024 /* more than twice any shift */

#define MATCH_PROBES 5
#define MATCH_PROBE_PITCHES 0.4F
#define MATCH_CONTRAST_WEIGHT 1.5F /* relative to one colour channel */
#define MATCH_EDGE_WEIGHT 0.65F
#define MATCH_TOLERANCE_CONTRASTS 1.08F
#define MATCH_CONTRAST_RATIO 1.5F
#define MATCH_COLOUR_CONTRASTS 0.8F

#define WARP_PEAK_ECCENTRICITIES 0.02F
#define WARP_PITCH_ECCENTRICITIES 0.25F
#define WARP_MIN_PITCH_PX 8.0F
#define WARP_RUN_PX 8 /* a window is whole runs wide */

/* The lattice of one size of patch. It is counted from the picture's corner, so patches stay put as the gaze
 * moves. */
typedef struct {
    int first_column, first_row;
    int columns, rows;
    int pitch;
    float eccentricity; /* that this size is meant for */
    float inner, outer; /* patches centred between these eccentricities are painted */
    unsigned int seed;
} PatchLattice;

#endif
