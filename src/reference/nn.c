#include "reference/nn.h"

#include "base/numbers.h"

#include <math.h>

typedef struct {
    int x, y, channel;
} Element;

static Element element_at(TensorSize size, size_t index) {
    int pixel = (int)index / size.channels;
    return (Element){pixel % size.width, pixel / size.width, (int)index % size.channels};
}

/* ---- Convolution ---- */

/* Where the channels under one tap start in the input, or -1 in the padding. */
static int tap_start(const Conv *conv, Element out, int tap) {
    const ConvSpec *spec = &conv->spec;
    int x = out.x * spec->stride - (spec->kernel - 1) / 2 + tap % spec->kernel;
    int y = out.y * spec->stride - (spec->kernel - 1) / 2 + tap / spec->kernel;
    return x < 0 || x >= conv->width || y < 0 || y >= conv->height
               ? -1
               : (y * conv->width + x) * spec->in_channels;
}

static int weight_index(const ConvSpec *spec, int out_channel, int in_channel, int tap) {
    return spec->weight_start + (out_channel * spec->in_channels + in_channel) * spec->kernel * spec->kernel +
           tap;
}

static double activate(Activation activation, double sum) {
    if (activation == ACTIVATION_TANH)
        return tanh(sum);
    return activation == ACTIVATION_LEAKY && sum < 0 ? LEAKY_SLOPE * sum : sum;
}

float reference_activation_slope(Activation activation, float output) {
    if (activation == ACTIVATION_TANH)
        return 1 - output * output;
    return activation == ACTIVATION_LEAKY && output <= 0 ? LEAKY_SLOPE : 1;
}

void reference_conv(const Conv *conv, const float *parameters, const float *input, const float *addend,
                    float *output) {
    const ConvSpec *spec = &conv->spec;
    TensorSize size = conv_output_size(conv);
    for (size_t i = 0; i < tensor_count(size); i++) {
        Element out = element_at(size, i);
        double sum = parameters[spec->bias_start + out.channel] + (addend ? addend[i] : 0);
        for (int tap = 0; tap < spec->kernel * spec->kernel; tap++) {
            int start = tap_start(conv, out, tap);
            for (int c = 0; start >= 0 && c < spec->in_channels; c++)
                sum += (double)input[start + c] * parameters[weight_index(spec, out.channel, c, tap)];
        }
        output[i] = (float)activate(spec->activation, sum);
    }
}

void reference_conv_backward(const Conv *conv, const float *parameters, const float *input,
                             const float *sum_gradient, float *input_gradient, float *parameter_gradients) {
    const ConvSpec *spec = &conv->spec;
    TensorSize size = conv_output_size(conv);
    for (size_t i = 0; i < tensor_count(size); i++) {
        Element out = element_at(size, i);
        parameter_gradients[spec->bias_start + out.channel] += sum_gradient[i];
        for (int tap = 0; tap < spec->kernel * spec->kernel; tap++) {
            int start = tap_start(conv, out, tap);
            for (int c = 0; start >= 0 && c < spec->in_channels; c++) {
                int weight = weight_index(spec, out.channel, c, tap);
                input_gradient[start + c] += sum_gradient[i] * parameters[weight];
                parameter_gradients[weight] += sum_gradient[i] * input[start + c];
            }
        }
    }
}

/* ---- Modulation ---- */

enum { CORNERS = 4 };

typedef struct {
    int gain, offset; /* indices into the control tensor */
    float share;
} Corner;

static Corner bilinear_corner(TensorSize size, Element at, int corner) {
    float x = ((float)at.x + 0.5F) / 2 - 0.5F;
    float y = ((float)at.y + 0.5F) / 2 - 0.5F;
    int column = (int)floorf(x) + corner % 2;
    int row = (int)floorf(y) + corner / 2;
    int pixel =
        clamp_int(row, 0, size.height / 2 - 1) * (size.width / 2) + clamp_int(column, 0, size.width / 2 - 1);
    int gain = pixel * 2 * size.channels + at.channel;
    return (Corner){gain, gain + size.channels, (1 - fabsf(x - (float)column)) * (1 - fabsf(y - (float)row))};
}

void reference_modulate(TensorSize size, const float *input, const float *control, float *output) {
    for (size_t i = 0; i < tensor_count(size); i++) {
        output[i] = input[i];
        for (int j = 0; j < CORNERS; j++) {
            Corner corner = bilinear_corner(size, element_at(size, i), j);
            output[i] += corner.share * (input[i] * control[corner.gain] + control[corner.offset]);
        }
    }
}

void reference_modulate_backward(TensorSize size, const float *input, const float *control,
                                 const float *output_gradient, float *input_gradient,
                                 float *control_gradient) {
    for (size_t i = 0; i < tensor_count(size); i++) {
        input_gradient[i] += output_gradient[i];
        for (int j = 0; j < CORNERS; j++) {
            Corner corner = bilinear_corner(size, element_at(size, i), j);
            float part = corner.share * output_gradient[i];
            input_gradient[i] += part * control[corner.gain];
            control_gradient[corner.gain] += part * input[i];
            control_gradient[corner.offset] += part;
        }
    }
}

/* ---- Adam ---- */

void reference_adam_step(const Adam *adam, const float *gradients, float learning_rate, float gradient_scale,
                         float max_norm, Weights *weights) {
    size_t count = weights->graph.parameter_count;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (double)gradients[i] * gradients[i];
    double norm = fabsf(gradient_scale) * sqrt(squares);
    if (!isfinite(norm))
        return;
    int steps = ++weights->adam_steps;
    for (size_t i = 0; i < count; i++) {
        double gradient = gradients[i] * gradient_scale * fmin(1, max_norm / norm);
        double first = adam->beta1 * weights->moments[0][i] + (1 - adam->beta1) * gradient;
        double second = adam->beta2 * weights->moments[1][i] + (1 - adam->beta2) * gradient * gradient;
        weights->moments[0][i] = (float)first;
        weights->moments[1][i] = (float)second;
        double mean = first / (1 - pow(adam->beta1, steps));
        double spread = sqrt(second / (1 - pow(adam->beta2, steps)));
        weights->parameters[i] -= (float)(learning_rate * mean / (spread + adam->epsilon));
    }
}
