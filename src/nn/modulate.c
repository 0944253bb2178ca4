#include "nn/modulate.h"

void modulate_forward(Device *device, TensorSize size, const Buffer *input, const Buffer *control,
                      Buffer *output) {
    LAUNCH(device, "view/modulate", grid_channels(device, size.width, size.height), MEMORY(input),
           MEMORY(control), MEMORY(output), INT(size.width), INT(size.height), INT(size.channels));
}

void modulate_backward(Device *device, TensorSize size, const Buffer *input, const Buffer *control,
                       const Buffer *output_gradient, GradientTarget to_input, GradientTarget to_control) {
    if (to_input.buffer)
        LAUNCH(device, "learn/modulate_input_gradient", grid_channels(device, size.width, size.height),
               MEMORY(output_gradient), MEMORY(control), MEMORY(to_input.buffer), INT(to_input.accumulate),
               INT(size.width), INT(size.height), INT(size.channels));
    if (to_control.buffer)
        LAUNCH(device, "learn/modulate_control_gradient",
               grid_channels(device, size.width / 2, size.height / 2), MEMORY(output_gradient), MEMORY(input),
               MEMORY(to_control.buffer), INT(to_control.accumulate), INT(size.width), INT(size.height),
               INT(size.channels));
}
