#include "models/ttm_synthesis.h"

#include "base/numbers.h"
#include "base/random.h"
#include "cl/statistics/layout.h"
#include "device/launch.h"
#include "device/stopwatch.h"

#include <math.h>

typedef struct {
    int halvings;
    float iterations;  /* for each one at full resolution */
    float noise, rate; /* in the palette's deviations */
    float mean_decay;
    bool decides_shapes;
} Stage;

static const Stage STAGES[] = {
    {4, 1.5F, 0.5F, 0.2F, 0.7F, false},    {3, 0.5F, 0.3F, 0.2F, 0.7F, true},
    {2, 1.5F, 0.2F, 0.9F, 0.8F, true},     {1, 1.5F, 0.1F, 0.7F, 0.8F, true},
    {0, 0.75F, 0.05F, 0.01F, 0.7F, false},
};

/* With the plain windows, descent recovers less than the lab's program near the gaze, and far more beyond,
 * even crowded letters. So the stages that decide shapes have smaller windows, which are stretched from where
 * the plain ones are this long. */
static const float SHAPE_WINDOW_SHARE = 0.55F;
static const float STRETCH_FROM_WINDOW_PX = 80;
static const float STRETCH_LENGTH = 12;
static const float STRETCH_WIDTH = 2.9F;

/* Outer rings are mostly seen faded to half their resolution, so their last stage matters less. */
static const float OUTER_LAST_ITERATIONS = 0.5F;

/* In the last stage, small text has most of its contrast still to gain, and a photograph little. */
static const float FINENESS_GAIN = 60;

static const float COLOUR_RATE = 0.3F; /* of a stage's rate, as is the next */
static const float LAST_RATE = 0.05F;
static const float VARIANCE_DECAY = 0.7F; /* short, since gradients shrink fast as a stage begins */
static const float PIXEL_EMPHASIS = 1;    /* against a grey haze around text on white */

/* Past the statistics' coarsest octave, their cells and filters are enlarged instead. */
static int cell_doublings(int halvings) {
    return max_int(0, halvings - (OCTAVES - 1));
}

Canvas synthesis_canvas(const Ring *ring, int halvings) {
    int pixel_px = 1 << halvings;
    int cell_px = CELL_PX << cell_doublings(halvings);
    return (Canvas){.width = divide_up(ring->real_width, pixel_px),
                    .height = divide_up(ring->real_height, pixel_px),
                    .pixel_px = (float)pixel_px,
                    .columns = divide_up(ring->real_width, cell_px),
                    .rows = divide_up(ring->real_height, cell_px),
                    .pixel_cells = (float)pixel_px / (float)cell_px};
}

static size_t bytes_of(int width, int height) {
    return (size_t)width * (size_t)height * sizeof(cl_float4);
}

void synthesis_resample(Device *device, const Buffer *from, Buffer *to, Resampling resampling) {
    buffer_reserve(device, to, bytes_of(resampling.width, resampling.height));
    LAUNCH(device, "view/ttm_resample", grid_2d(resampling.width, resampling.height), MEMORY(from),
           MEMORY(to), STRUCT(resampling));
}

void synthesis_start(Device *device, Synthesis *synthesis, Ring ring, Canvas canvas, Start start) {
    Synthesis *s = synthesis;
    buffer_reserve(device, &s->picture, bytes_of(canvas.width, canvas.height));
    buffer_zero(device, &s->averages, 2 * bytes_of(canvas.width, canvas.height));
    LAUNCH(device, "view/ttm_start", grid_2d(canvas.width, canvas.height), MEMORY(&s->picture),
           MEMORY(&s->original), MEMORY(start.is_tied ? &s->outer : NULL), MEMORY(&s->palette),
           MEMORY(&s->ranges), STRUCT(ring), STRUCT(canvas), STRUCT(start));
}

void synthesis_step(Device *device, Synthesis *synthesis, Ring ring, Canvas canvas, Descent descent) {
    Synthesis *s = synthesis;
    LAUNCH(device, "view/ttm_step", grid_2d(canvas.width, canvas.height), MEMORY(&s->picture),
           MEMORY(&s->gradient), MEMORY(&s->averages), MEMORY(&s->palette), MEMORY(&s->ranges), STRUCT(ring),
           STRUCT(canvas), STRUCT(descent));
}

/* From a window of `source`, which is `ring` or the next one out. */
static Resampling from_window(const Ring *source, const Ring *ring, Canvas canvas) {
    float scale = ldexpf(1, ring->octave - source->octave);
    return (Resampling){.from_width = source->real_width,
                        .from_height = source->real_height,
                        .from_stride = source->width,
                        .width = canvas.width,
                        .height = canvas.height,
                        .left = (float)ring->left * scale - (float)source->left,
                        .top = (float)ring->top * scale - (float)source->top,
                        .step = canvas.pixel_px * scale};
}

static Resampling from_canvas(Canvas canvas, int width, int height, float step) {
    return (Resampling){canvas.width, canvas.height, canvas.width, width, height, 0, 0, step};
}

static int steps_of(const SynthesisTask *task, const Stage *stage) {
    float share = task->ring.octave > 0 && stage->halvings == 0 ? OUTER_LAST_ITERATIONS : 1;
    return (int)ceilf((float)task->iterations * stage->iterations * share);
}

/* The share of a ring's work that one step of this stage is. */
static double step_share(const SynthesisTask *task, const Stage *stage) {
    double total = 0;
    for (int i = 0; i < COUNT_OF(STAGES); i++)
        total += ldexp(steps_of(task, &STAGES[i]), -2 * STAGES[i].halvings);
    return ldexp(1, -2 * stage->halvings) / total;
}

/* Corrects the running average for its start at zero. */
static float newest_share(float decay, int step) {
    return (1 - decay) / (1 - powf(decay, (float)step + 1));
}

static Pooling pooling_of(const SynthesisTask *task, const Stage *stage, float scale) {
    const Ring *ring = &task->ring;
    Pooling pooling = pooling_around(ring->gaze_x * scale, ring->gaze_y * scale, ring->fovea * scale);
    pooling.rate = task->pooling_rate;
    pooling.uniform_px = ring->uniform * scale;
    pooling.pixel_emphasis = PIXEL_EMPHASIS;
    if (stage->decides_shapes) {
        pooling.rate *= SHAPE_WINDOW_SHARE;
        pooling.stretch =
            (Stretch){STRETCH_FROM_WINDOW_PX / task->pooling_rate * scale, STRETCH_LENGTH, STRETCH_WIDTH};
    }
    return pooling;
}

static void plan_statistics(Statistics *statistics, const SynthesisTask *task, const Stage *stage) {
    int doublings = cell_doublings(stage->halvings);
    if (stage == STAGES || stage->decides_shapes != stage[-1].decides_shapes ||
        doublings != cell_doublings(stage[-1].halvings)) {
        Canvas frame = synthesis_canvas(&task->ring, doublings);
        statistics_plan(statistics, frame.width, frame.height, pooling_of(task, stage, 1 / frame.pixel_px));
    }
    statistics_reduce(statistics, stage->halvings - doublings);
}

/* The outer ring lacks this one's finest octave, so the last stage is left free to add it. */
static bool is_tied(const SynthesisTask *task, const Stage *stage) {
    return task->meets_result && stage->halvings > 0;
}

static void start_stage(Device *device, Synthesis *s, const SynthesisTask *task, const Stage *stage) {
    Canvas canvas = synthesis_canvas(&task->ring, stage->halvings);
    Start start = {stage == STAGES, is_tied(task, stage), stage->noise};
    if (!start.is_first) {
        Canvas last = synthesis_canvas(&task->ring, stage[-1].halvings);
        buffer_copy(device, &s->coarser, &s->picture, bytes_of(last.width, last.height));
        synthesis_resample(device, &s->coarser, &s->picture,
                           from_canvas(last, canvas.width, canvas.height, canvas.pixel_px / last.pixel_px));
    }
    if (start.is_tied)
        synthesis_resample(device, &s->result, &s->outer, from_window(&s->result_ring, &task->ring, canvas));
    Ring ring = task->ring;
    Random random =
        random_stream(ring.seed, (uint64_t)ring.octave * COUNT_OF(STAGES) + (uint64_t)stage->halvings);
    ring.seed = (unsigned)random_bits(&random);
    synthesis_start(device, s, ring, canvas, start);
}

static void descend(Device *device, Synthesis *s, const SynthesisTask *task, const Stage *stage) {
    int steps = steps_of(task, stage);
    for (int step = 0; step < steps && device_ok(device); step++) {
        float rate = stage->rate * (1 - (1 - LAST_RATE) * (float)step / (float)steps);
        Descent descent = {rate,
                           rate * COLOUR_RATE,
                           newest_share(stage->mean_decay, step),
                           newest_share(VARIANCE_DECAY, step),
                           stage->halvings ? 0 : FINENESS_GAIN,
                           is_tied(task, stage)};
        statistics_compare(s->statistics, &s->picture, &s->gradient);
        synthesis_step(device, s, task->ring, synthesis_canvas(&task->ring, stage->halvings), descent);
        task->advance(task->user, step_share(task, stage));
    }
}

void synthesis_run(Device *device, Synthesis *synthesis, const SynthesisTask *task, const Buffer *window) {
    Synthesis *s = synthesis;
    const Ring *ring = &task->ring;
    if (!s->statistics)
        s->statistics = statistics_create(device);
    for (const Stage *stage = STAGES; stage < STAGES + COUNT_OF(STAGES) && device_ok(device); stage++) {
        plan_statistics(s->statistics, task, stage);
        synthesis_resample(device, window, &s->original,
                           from_window(ring, ring, synthesis_canvas(&task->ring, stage->halvings)));
        statistics_set_target(s->statistics, &s->original);
        statistics_palette(s->statistics, &s->palette);
        statistics_ranges(s->statistics, &s->original, &s->ranges);
        start_stage(device, s, task, stage);
        descend(device, s, task, stage);
    }
    synthesis_resample(device, &s->picture, &s->result,
                       from_canvas(synthesis_canvas(&task->ring, 0), ring->width, ring->height, 1));
    s->result_ring = *ring;
    stopwatch_lap(device, "synthesis");
}

void synthesis_release(Synthesis *synthesis) {
    Synthesis *s = synthesis;
    Buffer *buffers[] = {&s->original, &s->outer,    &s->palette,  &s->ranges, &s->picture,
                         &s->coarser,  &s->gradient, &s->averages, &s->result};
    for (int i = 0; i < COUNT_OF(buffers); i++)
        buffer_release(buffers[i]);
    statistics_destroy(&s->statistics);
}
