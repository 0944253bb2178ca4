#include "nn/adam.h"

#include "cl/learn/adam.h"
#include "device/launch.h"

static size_t parameter_count(const Adam *adam) {
    return network_graph(adam->network)->parameter_count;
}

Adam adam_create(Device *device, Network *network) {
    Adam adam = {.device = device, .network = network, .beta1 = 0.9F, .beta2 = 0.99F, .epsilon = 1e-8F};
    for (int i = 0; i < ADAM_MOMENTS; i++)
        buffer_zero(device, &adam.moments[i], parameter_count(&adam) * sizeof(float));
    buffer_zero(device, &adam.state, sizeof(AdamState));
    buffer_reserve(device, &adam.partial_sums, ADAM_PARTIAL_SUMS * sizeof(float));
    return adam;
}

void adam_release(Adam *adam) {
    for (int i = 0; i < ADAM_MOMENTS; i++)
        buffer_release(&adam->moments[i]);
    buffer_release(&adam->state);
    buffer_release(&adam->partial_sums);
}

void adam_step(Adam *adam, float learning_rate, float gradient_scale, float max_norm) {
    AdamSettings settings = {learning_rate, gradient_scale, max_norm,
                             adam->beta1,   adam->beta2,    adam->epsilon};
    const Buffer *gradients = network_gradients(adam->network);
    size_t count = parameter_count(adam);
    LAUNCH(adam->device, "learn/adam_sum_squares",
           grid_linear(ADAM_PARTIAL_SUMS * (size_t)team_size(adam->device, ADAM_TEAM)), MEMORY(gradients),
           INT((int)count), FLOAT(gradient_scale), MEMORY(&adam->partial_sums));
    LAUNCH(adam->device, "learn/adam_begin_step", grid_groups(1, 1, 1, 1, 1), STRUCT(settings),
           MEMORY(&adam->partial_sums), MEMORY(&adam->state));
    LAUNCH(adam->device, "learn/adam_update", grid_linear(count), STRUCT(settings), MEMORY(&adam->state),
           MEMORY(gradients), MEMORY(&adam->moments[0]), MEMORY(&adam->moments[1]),
           MEMORY(network_parameters(adam->network)), INT((int)count));
    network_parameters_changed(adam->network);
}

AdamProgress adam_progress(Adam *adam) {
    AdamState state = {0};
    buffer_read(adam->device, &adam->state, &state, sizeof state);
    return (AdamProgress){state.steps, state.gradient_norm};
}

void adam_save(Adam *adam, Weights *weights) {
    size_t count = parameter_count(adam);
    for (int i = 0; i < ADAM_MOMENTS; i++) {
        if (!weights->moments[i])
            weights->moments[i] = device_host_alloc(adam->device, count, sizeof(float));
        buffer_read(adam->device, &adam->moments[i], weights->moments[i], count * sizeof(float));
    }
    weights->adam_steps = adam_progress(adam).steps;
}

void adam_restore(Adam *adam, const Weights *weights) {
    if (!weights_are_checkpoint(weights))
        device_fail(adam->device, SIDEEYE_ERROR_FORMAT,
                    "these weights are not a checkpoint: they hold no optimiser state");
    for (int i = 0; i < ADAM_MOMENTS; i++)
        buffer_write(adam->device, &adam->moments[i], weights->moments[i],
                     parameter_count(adam) * sizeof(float));
    AdamState state = {.steps = weights->adam_steps};
    buffer_write(adam->device, &adam->state, &state, sizeof state);
}
