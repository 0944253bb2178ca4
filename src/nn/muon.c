#include "nn/muon.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A Newton-Schulz iteration takes X to (a + b G + c G G) X, where G is X times its transpose. */
enum { ITERATIONS = 5 };
static const float POLYNOMIAL[3] = {3.4445F, -4.775F, 2.0315F};

/* The root mean square of a step, over the learning rate. It is about Adam's. */
static const float STEP_SIZE = 0.2F;

static void multiply(const float *left, const float *right, size_t height, size_t depth, size_t width,
                     float *restrict product) {
    memset(product, 0, height * width * sizeof *product);
    for (size_t row = 0; row < height; row++)
        for (size_t k = 0; k < depth; k++)
            for (size_t column = 0; column < width; column++)
                product[row * width + column] += left[row * depth + k] * right[k * width + column];
}

/* `matrix` becomes `square` times itself. */
static void apply(const float *square, float *matrix, size_t rows, size_t columns, float *scratch) {
    multiply(square, matrix, rows, rows, columns, scratch);
    memcpy(matrix, scratch, rows * columns * sizeof *matrix);
}

static void normalise(float *values, size_t count) {
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (double)values[i] * values[i];
    double scale = squares > 0 ? 1 / sqrt(squares) : 0;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(values[i] * scale);
}

/* Filters are wide, so the iterations are gathered in a square, which is applied once. */
void muon_orthogonalise(Device *device, float *matrix, size_t rows, size_t columns) {
    size_t area = rows * rows;
    float *gram = device_host_alloc(device, 4 * area + rows * columns, sizeof *gram);
    if (!gram)
        return;
    float *factor = gram + area;
    float *gathered = factor + area;
    float *scratch = gathered + area;
    normalise(matrix, rows * columns);
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            scratch[column * rows + row] = matrix[row * columns + column];
    multiply(matrix, scratch, rows, columns, rows, gram);
    for (size_t i = 0; i < area; i += rows + 1)
        gathered[i] = 1;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        multiply(gram, gram, rows, rows, rows, factor);
        for (size_t i = 0; i < area; i++)
            factor[i] = POLYNOMIAL[1] * gram[i] + POLYNOMIAL[2] * factor[i];
        for (size_t i = 0; i < area; i += rows + 1)
            factor[i] += POLYNOMIAL[0];
        apply(factor, gathered, rows, rows, scratch);
        multiply(gram, factor, rows, rows, rows, scratch);
        multiply(factor, scratch, rows, rows, rows, gram);
    }
    apply(gathered, matrix, rows, columns, scratch);
    free(gram);
}

void muon_step(Adam *adam, Weights *weights, float learning_rate, float gradient_scale, float max_norm) {
    Device *device = adam->device;
    const Graph *graph = &weights->graph;
    size_t bytes = graph->parameter_count * sizeof(float);
    float *before = device_host_alloc(device, bytes, 1);
    buffer_read(device, network_parameters(adam->network), before, bytes);
    adam_step(adam, learning_rate, gradient_scale, max_norm);
    network_save(adam->network, weights);
    adam_save(adam, weights);
    bool has_stepped = isfinite(adam_progress(adam).gradient_norm);
    for (int layer = 0; has_stepped && device_ok(device) && layer < graph->layer_count; layer++) {
        ParameterView filter = graph->nodes[layer].weight;
        size_t rows = graph->nodes[layer].bias.count;
        if (!rows)
            continue;
        size_t columns = filter.count / rows;
        muon_orthogonalise(device, weights->moments[0] + filter.start, rows, columns);
        float length = learning_rate * STEP_SIZE * sqrtf((float)(rows > columns ? rows : columns));
        for (size_t i = filter.start; i < filter.start + filter.count; i++)
            weights->parameters[i] = before[i] - length * weights->moments[0][i];
    }
    buffer_write(device, network_parameters(adam->network), weights->parameters, bytes);
    network_parameters_changed(adam->network);
    free(before);
}
