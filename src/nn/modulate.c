#include "nn/modulate.h"

static void modulate(Device *device, TensorSize size, const Buffer *input, const Buffer *control,
                     bool with_offset, Buffer *output, bool accumulate) {
    LAUNCH(device, "view/modulate", grid_channels(device, size.width / 2 + 1, size.height / 2 + 1),
           MEMORY(input), MEMORY(control), MEMORY(output), INT(size.width), INT(size.height),
           INT(size.channels), INT(with_offset), INT(accumulate));
}

void modulate_forward(Device *device, TensorSize size, const Buffer *input, const Buffer *control,
                      Buffer *output) {
    modulate(device, size, input, control, true, output, false);
}

void modulate_backward(Device *device, TensorSize size, const Buffer *input, const Buffer *control,
                       const Buffer *output_gradient, GradientTarget to_input, GradientTarget to_control) {
    if (to_input.buffer)
        modulate(device, size, output_gradient, control, false, to_input.buffer, to_input.accumulate);
    if (to_control.buffer)
        LAUNCH(device, "learn/modulate_control_gradient",
               grid_channels(device, size.width / 2, size.height / 2), MEMORY(output_gradient), MEMORY(input),
               MEMORY(to_control.buffer), INT(to_control.accumulate), INT(size.width), INT(size.height),
               INT(size.channels));
}
