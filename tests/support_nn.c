#include "support_nn.h"

#include "support.h"

const Architecture SAMPLE_ARCHITECTURE = {
    .model = "sample",
    .inputs = {{"picture", 3, 1}, {"context", 2, 2}},
    .layers = {
        {"stem", LAYER_CONV, "picture", "", "", 16, 3, 1, ACTIVATION_LEAKY},
        {"residual", LAYER_CONV, "stem", "", "stem", 16, 3, 1, ACTIVATION_TANH},
        {"narrow", LAYER_CONV, "residual", "", "", 3, 1, 1, ACTIVATION_NONE},
        {"side", LAYER_CONV, "context", "", "", 5, 1, 1, ACTIVATION_NONE},
        {"down", LAYER_CONV, "narrow", "", "side", 5, 2, 2, ACTIVATION_LEAKY},
        {"control", LAYER_CONV, "down", "", "", 6, 3, 1, ACTIVATION_TANH},
        {.name = "once", .op = LAYER_MODULATE, .input = "narrow", .control = "control"},
        {.name = "twice", .op = LAYER_MODULATE, .input = "once", .control = "control"},
        {"out", LAYER_CONV, "twice", "", "picture", 3, 4, 1, ACTIVATION_TANH},
    }};

Weights sample_weights(const Architecture *architecture, uint64_t seed) {
    Weights weights;
    SideeyeError error;
    ck_assert_msg(!weights_create(architecture, seed, &weights, &error), "%s", error.message);
    Random random = random_stream(seed, 0);
    for (int i = 0; i < weights.graph.layer_count; i++) {
        ParameterView bias = weights.graph.nodes[i].bias;
        random_fill(&random, weights.parameters + bias.start, bias.count, -0.2F, 0.2F);
    }
    return weights;
}
