/* What the network of `fast` takes and gives, for the host and the kernels alike. */
#ifndef SIDEEYE_CL_REFINER_H
#define SIDEEYE_CL_REFINER_H

#define REFINER_BLOCK_PX 2        /* a side of the block that one position of the network stands for */
#define REFINER_BLOCK_CHANNELS 16 /* of its input and output: four pixels of four values */
#define REFINER_SUMMARY_PX 8
#define REFINER_SUMMARY_CHANNELS 48

/* Each has a texture's channels. The broad one is of the picture at a quarter of its resolution. */
typedef enum { SUMMARY_NEAR, SUMMARY_WIDE, SUMMARY_BROAD, SUMMARY_PARTS } SummaryPart;

#define REFINER_CONTEXT_LEVEL 2 /* of the texture map, for local mean and contrast */
#define REFINER_CONTRAST_FLOOR 0.02F
#define REFINER_MAX_GAIN_RANGES 1.5F /* of the nearest pixels, from their least colour to their greatest */
#define REFINER_ONSET_PX 48.0F       /* the eccentricity at which it reaches full strength */
#define SUMMARY_NEAR_SIGMA_ECCENTRICITIES 0.05F
#define SUMMARY_WIDE_SIGMA_ECCENTRICITIES 0.11F
#define SUMMARY_BROAD_SIGMA_ECCENTRICITIES 0.08F
#define SUMMARY_GAIN 4.0F

#endif
