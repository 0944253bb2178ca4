/* How colour and the mask are scaled for the paper's network, for the host and the kernels alike. */
#ifndef SIDEEYE_CL_FGN_H
#define SIDEEYE_CL_FGN_H

/* The network sees (colour - 0.5) times this. */
#define FGN_INPUT_GAIN 2.0F
/* Colour is 0.5 plus this times its output, so black and white lie where tanh is still straight. */
#define FGN_OUTPUT_GAIN 4.0F
#define FGN_MASK_UNIT_PX 256.0F
/* Farther pixels count as this far, so no picture leaves the trained range. */
#define FGN_MASK_LIMIT_PX 512.0F

/* The paper's mask: zero in the fovea, and only there. */
static inline float fgn_mask(float distance, float fovea) {
    if (distance <= fovea)
        return 0;
    return (distance < FGN_MASK_LIMIT_PX ? distance : FGN_MASK_LIMIT_PX) / FGN_MASK_UNIT_PX;
}

#endif
