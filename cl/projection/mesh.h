/* For the host and the kernels alike. */
#ifndef SIDEEYE_CL_MESH_H
#define SIDEEYE_CL_MESH_H

#define RUN_PX 8   /* a work-item's; a mesh's step is a multiple of it */
#define MAX_TAPS 4 /* along each side of a pixel's footprint */

/* In the model's pixels: beyond the fovea, the picture's own finer detail fades out over this distance. */
#define DETAIL_FADE_PX 64.0F
#define FOVEA_MARGIN_PX 0.25F /* for the mesh's own error */

/* In levels: that detail also fades out where the model has changed the picture by this much. */
#define DETAIL_GONE_LEVELS 48.0F

/* A map from one picture into another: a position in the other at every `step` pixels, from (0, 0). */
typedef struct {
    int width, height;
    int step, columns;
    int other_width, other_height;
} Mesh;

#endif
