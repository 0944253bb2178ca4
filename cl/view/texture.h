/* The layout of a texture map, for the host and the kernels alike. */
#ifndef SIDEEYE_CL_TEXTURE_H
#define SIDEEYE_CL_TEXTURE_H

#define TEXTURE_CELL_PX 4
#define TEXTURE_CHANNELS 16
#define TEXTURE_LEVELS 5
#define TEXTURE_FINEST_SIGMA_PX 2.5F /* the pooling that level 0 amounts to; each level doubles it */

/* Levels lie one after another in one buffer. The cells of each are twice as wide as those of the last. */
typedef struct {
    int start[TEXTURE_LEVELS], columns[TEXTURE_LEVELS], rows[TEXTURE_LEVELS];
} TextureLayout;

#endif
