/* A network as data. Tensors are float32 with channels last and no batch dimension; each is named after the
 * input or layer that makes it, and the last layer makes the output. */
#ifndef SIDEEYE_NN_ARCHITECTURE_H
#define SIDEEYE_NN_ARCHITECTURE_H

#include "cl/common/activation.h"
#include "sideeye.h"

enum {
    NN_NAME_SIZE = 32,
    NN_MAX_INPUTS = 4,
    NN_MAX_LAYERS = 48,
    NN_MAX_TENSORS = NN_MAX_INPUTS + NN_MAX_LAYERS,
    NN_MAX_CHANNELS = 2048,
    NN_MAX_KERNEL = 32,
    NN_MAX_STRIDE = 64, /* of any tensor, relative to the first input */
    NN_MAX_PARAMETERS = 1 << 25,
    NN_NO_TENSOR = -1,
};

typedef struct {
    char name[NN_NAME_SIZE];
    int channels;
    int stride; /* a power of two: how many times coarser than the first input, whose stride is 1 */
} NetworkInput;

typedef enum {
    /* activation(convolution(input) + bias + addend), with (kernel - 1) / 2 zeros before each axis. */
    LAYER_CONV,
    /* input * (1 + gain) + offset. Gain and offset are the two halves of the channels of `control`, which
     * has half the resolution and is enlarged bilinearly. */
    LAYER_MODULATE,
    LAYER_OP_COUNT,
} LayerOp;

typedef struct {
    char name[NN_NAME_SIZE];
    LayerOp op;
    char input[NN_NAME_SIZE];
    char control[NN_NAME_SIZE]; /* for LAYER_MODULATE, which leaves all that follows at zero */
    char addend[NN_NAME_SIZE];  /* may be empty */
    int channels, kernel;
    int stride; /* 1 or 2 */
    Activation activation;
} Layer;

/* Each list ends at its first empty name, or when it is full. */
typedef struct {
    char model[NN_NAME_SIZE];
    NetworkInput inputs[NN_MAX_INPUTS];
    Layer layers[NN_MAX_LAYERS];
} Architecture;

typedef struct {
    int channels, stride;
} TensorShape;

/* A range of the flat parameter array. */
typedef struct {
    size_t start, count;
} ParameterView;

typedef struct {
    int input, output;
    int operand;                /* the addend or control, or NN_NO_TENSOR */
    ParameterView weight, bias; /* the weight is in PyTorch's layout: out, in, height, width */
} Node;

/* An architecture with its names resolved. Inputs are the first tensors; nodes match layers one to one. */
typedef struct {
    int input_count, layer_count;
    TensorShape tensors[NN_MAX_TENSORS];
    Node nodes[NN_MAX_LAYERS];
    int largest_stride;
    size_t parameter_count;
} Graph;

/* Checks every name, shape and limit. */
SideeyeStatus architecture_resolve(const Architecture *architecture, Graph *graph, SideeyeError *error);

bool architecture_equal(const Architecture *a, const Architecture *b);

/* The last layer that reads a tensor, or -1. */
int graph_last_reader(const Graph *graph, int tensor);

/* 1 to 31 letters, digits, '_' or '-'. */
bool nn_name_valid(const char *name);

#endif
