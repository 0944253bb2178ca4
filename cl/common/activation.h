/* Shared by the host and the kernels. */
#ifndef SIDEEYE_CL_ACTIVATION_H
#define SIDEEYE_CL_ACTIVATION_H

typedef enum { ACTIVATION_NONE, ACTIVATION_LEAKY, ACTIVATION_TANH, ACTIVATION_COUNT } Activation;

#define LEAKY_SLOPE 0.1f

#endif
