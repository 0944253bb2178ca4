/* Shared by the host and the kernel. */
#ifndef SIDEEYE_CL_PEAK_H
#define SIDEEYE_CL_PEAK_H

enum {
    PEAK_CHAINS = 12, /* enough to hide a multiply-add's latency, and few enough for 16 registers */
    PEAK_STEPS = 16,  /* of each chain in a round, so that counting the rounds costs next to nothing */
};

#endif
