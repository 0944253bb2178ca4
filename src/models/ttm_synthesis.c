#include "models/ttm_synthesis.h"

#include "base/numbers.h"
#include "cl/statistics/layout.h"
#include "device/launch.h"
#include "device/stopwatch.h"

#include <math.h>

typedef struct {
    int halvings;       /* of the picture */
    int cell_doublings; /* of the statistics' cells and filters */
    float iterations;   /* for each one at full resolution */
    float noise, rate;  /* in the palette's deviations */
} Stage;

static const Stage STAGES[] = {{5, 2, 2, 0.5F, 0.3F}, {4, 1, 2, 0.2F, 0.3F},     {3, 0, 2, 0.2F, 0.3F},
                               {2, 0, 2, 0.2F, 0.2F}, {1, 0, 1.5F, 0.1F, 0.15F}, {0, 0, 1, 0.1F, 0.1F}};
static const float COLOUR_RATE = 0.5F;
static const float LAST_RATE = 0.05F;
static const float MEAN_DECAY = 0.9F;
static const float VARIANCE_DECAY = 0.97F;
static const float LEAST_FIRST_RING_PX = CELL_PX / 2.0F;

Canvas synthesis_canvas(const Ring *ring, int halvings, int cell_doublings) {
    int pixel_px = 1 << halvings;
    int cell_px = CELL_PX << cell_doublings;
    return (Canvas){divide_up(ring->real_width, pixel_px),
                    divide_up(ring->real_height, pixel_px),
                    (float)pixel_px,
                    divide_up(ring->real_width, cell_px),
                    divide_up(ring->real_height, cell_px),
                    (float)pixel_px / (float)cell_px};
}

static Canvas canvas_of(const Ring *ring, const Stage *stage) {
    return synthesis_canvas(ring, stage->halvings, stage->cell_doublings);
}

void synthesis_resample(Device *device, const Buffer *from, Buffer *to, Resampling resampling) {
    buffer_reserve(device, to, (size_t)resampling.width * (size_t)resampling.height * sizeof(cl_float4));
    LAUNCH(device, "view/ttm_resample", grid_2d(resampling.width, resampling.height), MEMORY(from),
           MEMORY(to), STRUCT(resampling));
}

/* From a window of `source`, which is `ring` or the next one out. */
static Resampling from_window(const Ring *source, const Ring *ring, Canvas canvas) {
    float scale = ldexpf(1, ring->octave - source->octave);
    return (Resampling){source->real_width,
                        source->real_height,
                        source->width,
                        canvas.width,
                        canvas.height,
                        (float)ring->left * scale - (float)source->left,
                        (float)ring->top * scale - (float)source->top,
                        canvas.pixel_px * scale};
}

static Resampling from_canvas(Canvas canvas, int width, int height, float step) {
    return (Resampling){canvas.width, canvas.height, canvas.width, width, height, 0, 0, step};
}

static int iterations_of(const SynthesisTask *task, const Stage *stage) {
    return (int)ceilf((float)task->iterations * stage->iterations);
}

/* The share of a ring's work that one step of this stage is. */
static double step_share(const SynthesisTask *task, const Stage *stage) {
    double total = 0;
    for (int i = 0; i < COUNT_OF(STAGES); i++)
        total += ldexp(iterations_of(task, &STAGES[i]), -2 * STAGES[i].halvings);
    return ldexp(1, -2 * stage->halvings) / total;
}

static Descent descent_at(const Stage *stage, int step, int steps) {
    float rate = stage->rate * (1 - (1 - LAST_RATE) * (float)step / (float)steps);
    return (Descent){rate, rate * COLOUR_RATE, (1 - MEAN_DECAY) / (1 - powf(MEAN_DECAY, (float)step + 1)),
                     (1 - VARIANCE_DECAY) / (1 - powf(VARIANCE_DECAY, (float)step + 1))};
}

/* Larger cells and filters are the usual ones on a smaller picture. */
static void plan_statistics(Statistics *statistics, const SynthesisTask *task, const Stage *stage,
                            const Ring *ring) {
    if (stage == STAGES || stage->cell_doublings != stage[-1].cell_doublings) {
        Canvas frame = synthesis_canvas(ring, stage->cell_doublings, 0);
        float scale = 1 / frame.pixel_px;
        Pooling pooling = pooling_around(ring->gaze_x * scale, ring->gaze_y * scale, ring->fovea * scale);
        pooling.first_ring_px = fmaxf(pooling.first_ring_px, LEAST_FIRST_RING_PX);
        pooling.rate = task->pooling_rate;
        pooling.uniform_px = ring->uniform * scale;
        statistics_plan(statistics, frame.width, frame.height, pooling);
    }
    statistics_reduce(statistics, stage->halvings - stage->cell_doublings);
}

static void start_stage(Device *device, Synthesis *s, const Stage *stage, const Ring *ring, bool is_tied) {
    Canvas canvas = canvas_of(ring, stage);
    size_t pixels = (size_t)canvas.width * (size_t)canvas.height;
    bool is_first = stage == STAGES;
    Buffer last = s->picture;
    s->picture = s->coarser;
    s->coarser = last;
    if (is_first)
        buffer_reserve(device, &s->picture, pixels * sizeof(cl_float4));
    else
        synthesis_resample(device, &s->coarser, &s->picture,
                           from_canvas(canvas_of(ring, stage - 1), canvas.width, canvas.height, 0.5F));
    if (is_tied)
        synthesis_resample(device, &s->result, &s->outer, from_window(&s->result_ring, ring, canvas));
    Ring seeded = *ring;
    seeded.seed += (unsigned)(ring->octave * COUNT_OF(STAGES) + stage->halvings) * 0x9e3779b9U;
    LAUNCH(device, "view/ttm_start", grid_2d(canvas.width, canvas.height), MEMORY(&s->picture),
           MEMORY(&s->original), MEMORY(is_tied ? &s->outer : NULL), MEMORY(&s->palette), STRUCT(seeded),
           STRUCT(canvas), INT(is_first), FLOAT(stage->noise));
    buffer_zero(device, &s->averages, pixels * sizeof(cl_float8));
}

static void run_stage(Device *device, Synthesis *s, const SynthesisTask *task, const Stage *stage,
                      const Ring *ring, const Buffer *window) {
    Canvas canvas = canvas_of(ring, stage);
    // The outer ring lacks this one's finest octave, so the last stage is left free to add it.
    bool is_tied = task->meets_result && stage->halvings > 0;
    synthesis_resample(device, window, &s->original, from_window(ring, ring, canvas));
    plan_statistics(s->statistics, task, stage, ring);
    statistics_set_target(s->statistics, &s->original);
    statistics_palette(s->statistics, &s->palette);
    start_stage(device, s, stage, ring, is_tied);
    int steps = iterations_of(task, stage);
    for (int step = 0; step < steps && device_ok(device); step++) {
        statistics_compare(s->statistics, &s->picture, &s->gradient);
        Descent descent = descent_at(stage, step, steps);
        LAUNCH(device, "view/ttm_step", grid_2d(canvas.width, canvas.height), MEMORY(&s->picture),
               MEMORY(&s->gradient), MEMORY(&s->averages), MEMORY(&s->palette), STRUCT(*ring), STRUCT(canvas),
               INT(is_tied), STRUCT(descent));
        task->advance(task->user, step_share(task, stage));
    }
}

void synthesis_run(Device *device, Synthesis *synthesis, const SynthesisTask *task, const Ring *ring,
                   const Buffer *window) {
    Synthesis *s = synthesis;
    if (!s->statistics)
        s->statistics = statistics_create(device);
    for (int i = 0; i < COUNT_OF(STAGES); i++)
        run_stage(device, s, task, &STAGES[i], ring, window);
    synthesis_resample(device, &s->picture, &s->result,
                       from_canvas(synthesis_canvas(ring, 0, 0), ring->width, ring->height, 1));
    s->result_ring = *ring;
    stopwatch_lap(device, "synthesis");
}

void synthesis_release(Synthesis *synthesis) {
    Synthesis *s = synthesis;
    Buffer *buffers[] = {&s->original, &s->outer,    &s->palette,  &s->picture,
                         &s->coarser,  &s->gradient, &s->averages, &s->result};
    for (int i = 0; i < COUNT_OF(buffers); i++)
        buffer_release(buffers[i]);
    statistics_destroy(&s->statistics);
}
