/* How colour and the mask are scaled for the paper's network, for the host and the kernels alike. */
#ifndef SIDEEYE_CL_FGN_H
#define SIDEEYE_CL_FGN_H

#define FGN_INPUT_GAIN 2.0F /* the network sees (colour - 0.5) times this */
#define FGN_OUTPUT_GAIN                                                                                      \
    0.625F /* colour is 0.5 plus this times its output, so tanh reaches black and white                      \
            */
#define FGN_MASK_UNIT_PX 256.0F
#define FGN_MASK_LIMIT_PX                                                                                    \
    512.0F /* farther pixels count as this far, so no picture leaves the trained range */

/* The paper's mask: zero in the fovea, and only there. */
static inline float fgn_mask(float distance, float fovea) {
    if (distance <= fovea)
        return 0;
    return (distance < FGN_MASK_LIMIT_PX ? distance : FGN_MASK_LIMIT_PX) / FGN_MASK_UNIT_PX;
}

#endif
