#include "models/refiner.h"

#include "device/launch.h"
#include "device/stopwatch.h"
#include "vision/rings.h"

#include <string.h>

enum { BLOCKS_INPUT, SUMMARY_INPUT, INPUT_COUNT, SUMMARY_STRIDE = REFINER_SUMMARY_PX / REFINER_BLOCK_PX };
static const float FIRST_OUTPUT_GAIN = 0.03F;

#define CONV(name_, input_, channels_, kernel_, ...)                                                         \
    {                                                                                                        \
        .name = {name_}, .op = LAYER_CONV, .input = {input_}, .channels = (channels_), .kernel = (kernel_),  \
        __VA_ARGS__                                                                                          \
    }
#define MODULATE(name_, input_, control_)                                                                    \
    {                                                                                                        \
        .name = {name_}, .op = LAYER_MODULATE, .input = {input_}, .control = { control_ }                    \
    }
#define LEAKY .activation = ACTIVATION_LEAKY

/* A U-Net at a half, a quarter and an eighth of the resolution, whose coarse levels steer the finer ones. */
static const Architecture ARCHITECTURE = {
    .model = "fast",
    .inputs = {{"blocks", REFINER_BLOCK_CHANNELS, 1}, {"summary", REFINER_SUMMARY_CHANNELS, SUMMARY_STRIDE}},
    .layers =
        {
            CONV("half", "blocks", 32, 3, .stride = 1, LEAKY),
            CONV("quarter", "half", 32, 2, .stride = 2, LEAKY),
            CONV("quarter_mix", "quarter", 32, 3, .stride = 1, .addend = "quarter", LEAKY),
            CONV("wanted", "summary", 64, 1, .stride = 1),
            CONV("eighth", "quarter_mix", 64, 2, .stride = 2, .addend = "wanted", LEAKY),
            CONV("eighth_mix", "eighth", 64, 3, .stride = 1, LEAKY),
            CONV("eighth_sum", "eighth_mix", 64, 3, .stride = 1, .addend = "eighth", LEAKY),
            CONV("eighth_remix", "eighth_sum", 64, 3, .stride = 1, LEAKY),
            CONV("eighth_out", "eighth_remix", 64, 3, .stride = 1, .addend = "eighth_sum", LEAKY),
            CONV("quarter_control", "eighth_out", 64, 1, .stride = 1),
            MODULATE("quarter_steered", "quarter_mix", "quarter_control"),
            CONV("quarter_sum", "quarter_steered", 32, 3, .stride = 1, .addend = "quarter_steered", LEAKY),
            CONV("quarter_remix", "quarter_sum", 32, 3, .stride = 1, LEAKY),
            CONV("quarter_out", "quarter_remix", 32, 3, .stride = 1, .addend = "quarter_sum", LEAKY),
            CONV("half_control", "quarter_out", 64, 1, .stride = 1),
            MODULATE("half_steered", "half", "half_control"),
            CONV("half_out", "half_steered", 32, 1, .stride = 1, .addend = "half_steered", LEAKY),
            CONV("changes", "half_out", REFINER_BLOCK_CHANNELS, 3, .stride = 1),
        },
};

SideeyeStatus refiner_create_weights(uint64_t seed, Weights *weights, SideeyeError *error) {
    static const struct {
        const char *layer;
        float gain;
    } GAINS[] = {{"quarter_mix", 0.5F},     {"eighth_sum", 0.5F},  {"eighth_out", 0.25F},
                 {"quarter_control", 0.1F}, {"quarter_sum", 0.5F}, {"quarter_out", 0.25F},
                 {"half_control", 0.1F},    {"half_out", 0.5F},    {"changes", FIRST_OUTPUT_GAIN}};
    SideeyeStatus status = weights_create(&ARCHITECTURE, seed, weights, error);
    for (size_t i = 0; !status && i < sizeof GAINS / sizeof *GAINS; i++)
        weights_scale_layer(weights, GAINS[i].layer, GAINS[i].gain);
    return status;
}

static bool has_shape(const Graph *graph, int tensor, int channels, int stride) {
    return graph->tensors[tensor].channels == channels && graph->tensors[tensor].stride == stride;
}

static bool fits(const Weights *weights) {
    const Graph *graph = &weights->graph;
    return strcmp(weights->architecture.model, ARCHITECTURE.model) == 0 &&
           graph->input_count == INPUT_COUNT && has_shape(graph, BLOCKS_INPUT, REFINER_BLOCK_CHANNELS, 1) &&
           has_shape(graph, SUMMARY_INPUT, REFINER_SUMMARY_CHANNELS, SUMMARY_STRIDE) &&
           has_shape(graph, graph->nodes[graph->layer_count - 1].output, REFINER_BLOCK_CHANNELS, 1) &&
           graph->largest_stride * REFINER_BLOCK_PX <= RING_SIZE_STEP_PX;
}

void refiner_open(Device *device, Refiner *refiner, const Weights *weights, const char *name) {
    if (fits(weights))
        refiner->network = network_open(device, weights);
    else
        device_fail(device, SIDEEYE_ERROR_FORMAT, "%s: not a network that the model fast can use", name);
}

void refiner_close(Refiner *refiner) {
    network_close(&refiner->network);
    disarray_release(&refiner->disarray);
    buffer_release(&refiner->shuffled_texture.cells);
    buffer_release(&refiner->broad_texture.cells);
    buffer_release(&refiner->broad_shuffled_texture.cells);
    buffer_release(&refiner->limits);
    buffer_release(&refiner->change_gradient);
    buffer_release(&refiner->refined);
}

void refiner_forward(Device *device, Refiner *refiner, const Ring *ring, const Buffer *window,
                     NetworkMode mode) {
    const Buffer *shuffled = &refiner->disarray.shuffled;
    const TextureMap *wanted = &refiner->disarray.texture;
    TextureMap *got = &refiner->shuffled_texture;
    int columns = ring->width / REFINER_BLOCK_PX;
    int rows = ring->height / REFINER_BLOCK_PX;
    disarray_shuffle(device, &refiner->disarray, ring, window);

    texture_describe(device, got, ring, shuffled);
    texture_describe_broadly(device, &refiner->broad_texture, wanted);
    texture_describe_broadly(device, &refiner->broad_shuffled_texture, got);
    network_plan(refiner->network, columns, rows, mode);
    if (mode == NETWORK_INFERENCE && ring->uniform == 0)
        network_restrict(refiner->network,
                         (Annulus){ring->gaze_x / REFINER_BLOCK_PX, ring->gaze_y / REFINER_BLOCK_PX,
                                   ring_inner_px(ring) / REFINER_BLOCK_PX,
                                   ring_outer_px(ring) / REFINER_BLOCK_PX});
    buffer_reserve(device, &refiner->limits, sizeof(cl_float8) * (size_t)columns * (size_t)rows);
    LAUNCH(device, "view/refiner_blocks", grid_2d(columns, rows), MEMORY(shuffled), MEMORY(&got->cells),
           STRUCT(got->layout), MEMORY(network_input(refiner->network, BLOCKS_INPUT)),
           MEMORY(&refiner->limits), STRUCT(*ring));
    LAUNCH(device, "view/refiner_summary", grid_2d(columns / SUMMARY_STRIDE, rows / SUMMARY_STRIDE),
           MEMORY(&wanted->cells), MEMORY(&got->cells), STRUCT(got->layout),
           MEMORY(&refiner->broad_texture.cells), MEMORY(&refiner->broad_shuffled_texture.cells),
           STRUCT(refiner->broad_texture.layout), MEMORY(&refiner->disarray.warp),
           MEMORY(network_input(refiner->network, SUMMARY_INPUT)), STRUCT(*ring));
    stopwatch_lap(device, "network inputs");

    network_forward(refiner->network);
    buffer_reserve(device, &refiner->refined, ring_window_bytes(ring));
    LAUNCH(device, "view/refiner_apply", grid_2d(ring->width, ring->height), MEMORY(shuffled),
           MEMORY(network_output(refiner->network)), MEMORY(&refiner->limits), MEMORY(&refiner->refined),
           INT(ring->width), INT(ring->height));
    stopwatch_lap(device, "network output");
}

void refiner_backward(Device *device, Refiner *refiner, const Ring *ring, const Buffer *gradient,
                      float weight) {
    buffer_reserve(device, &refiner->change_gradient, ring_window_bytes(ring));
    LAUNCH(device, "learn/refiner_apply_backward", grid_2d(ring->width, ring->height),
           MEMORY(&refiner->refined), MEMORY(gradient), MEMORY(&refiner->limits),
           MEMORY(&refiner->change_gradient), INT(ring->width), INT(ring->height), FLOAT(weight));
    network_backward(refiner->network, &refiner->change_gradient);
}
