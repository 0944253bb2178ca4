/* A GPU idles whenever the host waits for all that it has queued. So a picture has one such wait, at its end.
 */
#define _GNU_SOURCE // NOLINT: the name is the C library's own

#include "base/numbers.h"
#include "support.h"
#include "support_images.h"

#include <dlfcn.h>

typedef struct {
    int launches, uploads;
    int round_trips; /* waits with launches before and after them */
    bool has_waited; /* since the last launch */
} Counts;

static Counts counts;

/* The library's calls, and CLBlast's, come here instead of to the loader. */
// NOLINTBEGIN: OpenCL chose these names
#define NEXT(function) (__extension__(__typeof__(&function)) dlsym(RTLD_NEXT, #function))
#define EVENTS cl_uint waits, const cl_event *list, cl_event *event

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                              const size_t *global, const size_t *local, EVENTS) {
    counts.round_trips += counts.has_waited && counts.launches;
    counts.has_waited = false;
    counts.launches++;
    return NEXT(clEnqueueNDRangeKernel)(queue, kernel, axes, offset, global, local, waits, list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                            const void *data, EVENTS) {
    counts.uploads++;
    counts.has_waited |= blocks;
    return NEXT(clEnqueueWriteBuffer)(queue, buffer, blocks, offset, size, data, waits, list, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                           void *data, EVENTS) {
    counts.has_waited = true;
    return NEXT(clEnqueueReadBuffer)(queue, buffer, blocks, offset, size, data, waits, list, event);
}

cl_int clFinish(cl_command_queue queue) {
    counts.has_waited = true;
    return NEXT(clFinish)(queue);
}
// NOLINTEND

static bool goes_on(void *user, double share) {
    (void)user, (void)share;
    return true;
}

/* Of a strip that is long enough for two rings, with the choices that a GPU would make. */
static Counts count_glance(const char *name, int iterations) {
    SideeyeModel *model = NULL;
    SideeyeImage picture;
    SideeyeError error;
    test_device(SIDEEYE_KERNELS_GPU, SIDEEYE_GEMM_BUILTIN)->info.is_gpu = true;
    ck_assert_msg(
        !sideeye_model_open(test_context(SIDEEYE_KERNELS_GPU, SIDEEYE_GEMM_BUILTIN), name, &model, &error),
        "%s", error.message);
    SideeyeSynthesis synthesis = sideeye_default_synthesis();
    synthesis.iterations = iterations;
    synthesis.progress = goes_on;
    ck_assert(!iterations || !sideeye_model_set_synthesis(model, &synthesis, NULL));
    ck_assert(!sideeye_image_create(48, 9, &picture, NULL));
    for (size_t i = 0; i < byte_count(&picture); i++)
        picture.pixels[i] = (uint8_t)(i * i);
    counts = (Counts){0};
    SideeyeImage glance = foveate(model, &picture, (SideeyeView){.x = -380, .fovea_px = 32});
    Counts result = counts;
    sideeye_image_free(&glance);
    sideeye_image_free(&picture);
    sideeye_model_close(&model);
    return result;
}

START_TEST(a_glance_is_one_upload_then_launches_then_one_wait) {
    static const char *const MODELS[] = {"fast", "disarray", "blur",
                                         SOURCE_ROOT "/weights/fgn-blur.safetensors"};
    for (int i = 0; i < COUNT_OF(MODELS); i++) {
        Counts glance = count_glance(MODELS[i], 0);
        ck_assert_msg(glance.launches > 1 && glance.has_waited, "%s was not counted", MODELS[i]);
        ck_assert_msg(glance.round_trips == 0, "%s: %d round trips", MODELS[i], glance.round_trips);
        ck_assert_msg(glance.uploads == 1, "%s: %d uploads", MODELS[i], glance.uploads);
    }
}

START_TEST(a_synthesis_never_drains_the_queue_and_uploads_nothing_for_a_step) {
    Counts brief = count_glance("ttm", 1);
    Counts longer = count_glance("ttm", 3);
    ck_assert_int_eq(brief.round_trips + longer.round_trips, 0);
    ck_assert_int_gt(longer.launches, brief.launches);
    ck_assert_int_eq(longer.uploads, brief.uploads);
}

START_TEST(the_stopwatch_does_wait_and_that_is_counted) {
    Stopwatch *watch = &test_device(SIDEEYE_KERNELS_GPU, SIDEEYE_GEMM_BUILTIN)->stopwatch;
    watch->on = true;
    ck_assert_int_gt(count_glance("disarray", 0).round_trips, 0);
    watch->on = false;
}

Suite *test_suite(void) {
    return suite_of("round trips",
                    (const TTest *[]){a_glance_is_one_upload_then_launches_then_one_wait,
                                      a_synthesis_never_drains_the_queue_and_uploads_nothing_for_a_step,
                                      the_stopwatch_does_wait_and_that_is_counted, NULL});
}
