/* The disarray's calibration and layout, for the host and the kernels alike. docs/models.md explains it.
 * A length in ECCENTRICITIES is a share of the distance from the gaze. */
#ifndef SIDEEYE_CL_DISARRAY_H
#define SIDEEYE_CL_DISARRAY_H

#define PATCH_PITCH_ECCENTRICITIES 0.05F
#define PATCH_MIN_PITCH_PX 3
#define PATCH_MAX_PITCH_PX 12
#define PATCH_JITTER_PITCHES 0.3F
#define PATCH_TEAM 16

#define GUIDE_CHANNELS 8
#define GUIDE_SIGMA_PX 1.9F
#define GUIDE_SIGMA_ECCENTRICITIES 0.02F
#define GUIDE_CONTRAST_FLOOR 0.01F
#define GUIDE_ENERGY_FLOOR 1e-6F

/* Clutter is many corners, spread widely. Without either, a patch's tolerance falls to zero. */
#define CORNERS_SIGMA_ECCENTRICITIES 0.1F
#define CORNERS_FEW 0.33F
#define CORNERS_MANY 0.8F
#define SPREAD_STEP_ECCENTRICITIES 0.1F
#define SPREAD_STEPS 2 /* each way */
#define SPREAD_NARROW 0.15F
#define SPREAD_WIDE 0.26F
#define SPREAD_DENSE 0.55F

/* A mark with more corners than a letter crowds itself, however narrow it is. Nearer than WORD_FULL_PX it
 * takes more of them. */
#define WORD_FEW_CORNERS 2.6F
#define WORD_MANY_CORNERS 3.3F
#define WORD_FULL_PX 185.0F

/* A sparse thing of mostly upright edges is one standing figure, and stays. */
#define FIGURE_SIGMA_ECCENTRICITIES 0.15F
#define FIGURE_LEAST_UPRIGHT 0.36F
#define FIGURE_UPRIGHT 0.5F
#define FIGURE_SPREAD 0.35F
#define FIGURE_MOST_SPREAD 0.55F

/* Horizontal and vertical lines are neither painted over nor copied. But dense clutter spares only the long
 * ones, and sparse clutter sometimes takes a piece of a short edge beside it. */
typedef enum { LINE_NONE, LINE_EDGE, LINE_HAIR, LINE_LONG } LineKind;
#define LINE_EDGE_CROWDED_CHANCE 0.4F
#define LINE_LONG_ECCENTRICITIES 0.4F
#define LINE_LENGTH_ECCENTRICITIES 0.12F
#define LINE_SHORTEST_PX(octave) ((octave) ? 16.0F : 20.0F) /* outer rings shrink a button's sides */
#define LINE_ENERGY_FLOOR 2e-5F
#define LINE_STRAY_ENERGY 0.1F /* along a line, relative to that across it */
#define LINE_ENERGY_RATIO 1.5F /* from one cell to the next */
#define LINE_CORNER_ENERGY_RATIO 6.0F

/* A letter or icon with blank space all round it stays whole, unless it is as intricate as a block of print.
 */
#define MARK_ENERGY_FLOOR 1e-3F      /* above the ringing of a JPEG */
#define MARK_LARGEST_PX 64           /* in the picture, so that no mark first qualifies in an outer ring */
#define MARK_LAST_OCTAVE 1           /* beyond it, cells are too coarse to tell a letter from a word */
#define MARK_MOST_STRETCH 0.5F       /* of its edges' scatter: 0 for a round mark, 1 for a line */
#define MARK_CELL_SCATTER (1 / 6.0F) /* within one cell, on both axes */
#define MARK_MOST_CORNERS(octave) ((octave) ? 1.6F : 2.8F) /* outer rings blur some away */
#define MARK_ZONE_ECCENTRICITIES 0.2F
#define MARK_ZONE_LEVEL 1
#define MARK_LEAST_SHARE 0.7F /* of the edge energy in its zone */

/* Small print is mixed a cell of the texture map at a time. */
#define CELL_ONSET_PX 140.0F /* of eccentricity */
#define CELL_FULL_PX 175.0F
#define CELL_CORNERS_FEW 1.0F
#define CELL_CORNERS_MANY 1.3F
#define CELL_STREAK_OCTAVE 2
#define CELL_STREAK_GAIN 2.5F
#define CELL_REACH 3
#define CELL_CANDIDATES 12
#define CELL_ROW_CANDIDATES 6

#define CONTOUR_COHERENCE 0.75F
#define CONTOUR_LENGTH_ECCENTRICITIES 0.08F
#define CONTOUR_STRENGTH_RATIO 2.0F

#define SHIFT_CANDIDATES 64
#define SHIFT_SHORTEST_ECCENTRICITIES 0.1F
#define SHIFT_LONGEST_ECCENTRICITIES 0.28F
#define SHIFT_TANGENTIAL_RATIO 0.6F /* crowding reaches farther along a radius than across it */
#define SHIFT_FIRST_REACH_ECCENTRICITIES 0.32F
#define SHIFT_LAST_REACH_ECCENTRICITIES 0.057F
#define SHIFT_SHORT_CANDIDATES 32 /* tried last, within a word that is too small for the others */
#define SHIFT_SHORT_REACH_ECCENTRICITIES 0.1F
#define SHIFT_NAME_STRIDE 1024 /* more than twice any shift */

#define MATCH_PROBES 5
#define MATCH_PROBE_PITCHES 0.4F
#define MATCH_CONTRAST_WEIGHT 1.5F /* relative to one colour channel */
#define MATCH_EDGE_WEIGHT 0.4F
#define MATCH_TOLERANCE_CONTRASTS 0.82F
#define MATCH_CONTRAST_RATIO 1.5F
#define MATCH_COLOUR_CONTRASTS 0.8F

#define WARP_ECCENTRICITIES 0.018F
#define WARP_ONSET_PX 40.0F /* of eccentricity; nearer in than WARP_FULL_PX, position is seen better */
#define WARP_FULL_PX 200.0F
#define WARP_BLEND_PX 0.3F  /* the span of shifts, midway between whole pixels, that is interpolated */
#define WARP_VARIATION 0.4F /* of the shift, either way */
#define WARP_PITCH_ECCENTRICITIES 0.4F
#define WARP_MIN_PITCH_PX 8.0F
#define WARP_BORDER_SLOPE 0.2F /* no shift exceeds this share of the way to the picture's border */

/* Where a column or row of the warped window comes from. */
typedef struct {
    int first, second;
    float share; /* of the second */
    float shift;
} WarpLine;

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
