/* A device that fails at each of its calls in turn, and contexts in threads. */
#define _GNU_SOURCE // NOLINT: for RTLD_NEXT
#include "base/numbers.h"
#include "base/pixels.h"
#include "support.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

enum { WIDTH = 48, HEIGHT = 40, EVERY_CALL_UP_TO = 40, LATER_CALLS_TRIED = 40, THREADS = 3 };

typedef enum { ALLOCATION, COMMAND, FAULTS } Fault;

typedef struct {
    const char *model;
    double density, field_degrees;
} Case;

static const Case CASES[] = {
    {"fast", 1, 0}, {"fast", 2, 90}, {"disarray", 1, 0},
    {"blur", 1, 0}, {"ttm", 1, 0},   {SOURCE_ROOT "/weights/fgn-blur.safetensors", 1, 0},
};

static _Thread_local int calls[FAULTS];
static _Thread_local int failing_call[FAULTS]; /* from 1; zero for none */

static bool fails_now(Fault fault) {
    return ++calls[fault] == failing_call[fault];
}

/* The library's calls come here instead of to the loader. */
// NOLINTBEGIN: OpenCL chose these names
#define NEXT(function) (__extension__(__typeof__(&function)) dlsym(RTLD_NEXT, #function))
#define FAULTY(function, ...) return fails_now(COMMAND) ? CL_OUT_OF_RESOURCES : NEXT(function)(__VA_ARGS__)
#define EVENTS cl_uint waits, const cl_event *list, cl_event *event

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *data, cl_int *code) {
    if (!fails_now(ALLOCATION))
        return NEXT(clCreateBuffer)(context, flags, size, data, code);
    *code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                              const size_t *global, const size_t *local, EVENTS) {
    FAULTY(clEnqueueNDRangeKernel, queue, kernel, axes, offset, global, local, waits, list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                            const void *data, EVENTS) {
    FAULTY(clEnqueueWriteBuffer, queue, buffer, blocks, offset, size, data, waits, list, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                           void *data, EVENTS) {
    FAULTY(clEnqueueReadBuffer, queue, buffer, blocks, offset, size, data, waits, list, event);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                           size_t offset, size_t size, EVENTS) {
    FAULTY(clEnqueueFillBuffer, queue, buffer, pattern, pattern_size, offset, size, waits, list, event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, EVENTS) {
    FAULTY(clEnqueueCopyBuffer, queue, from, to, from_offset, to_offset, size, waits, list, event);
}

cl_int clFinish(cl_command_queue queue) {
    cl_int code = NEXT(clFinish)(queue);
    return fails_now(COMMAND) ? CL_OUT_OF_RESOURCES : code;
}
// NOLINTEND

typedef struct {
    const Case *wanted;
    SideeyeContext *context;
    SideeyeModel *model;
    uint8_t pixels[WIDTH * HEIGHT * RGB_BYTES];
    SideeyeError error;
} Trial;

static SideeyeStatus open_model(Trial *trial) {
    SideeyeSynthesis synthesis = sideeye_default_synthesis();
    synthesis.iterations = 1;
    SideeyeStatus status =
        sideeye_model_open(trial->context, trial->wanted->model, &trial->model, &trial->error);
    if (!status && strcmp(trial->wanted->model, "ttm") == 0)
        status = sideeye_model_set_synthesis(trial->model, &synthesis, &trial->error);
    return status;
}

/* Opens the model first, unless it is open. */
static SideeyeStatus take_glance(Trial *trial) {
    Random random = random_stream(0, 0);
    for (size_t i = 0; i < sizeof trial->pixels; i++)
        trial->pixels[i] = (uint8_t)random_below(&random, 256);
    SideeyeImage image = {WIDTH, HEIGHT, trial->pixels};
    SideeyeSetup setup = {.density = trial->wanted->density,
                          .field_degrees = trial->wanted->field_degrees,
                          .fovea = 2,
                          .fovea_unit = SIDEEYE_FOVEA_PIXELS};
    SideeyeView view;
    SideeyeStatus status = sideeye_setup_view(&setup, WIDTH, HEIGHT, &view, &trial->error);
    if (!status && !trial->model)
        status = open_model(trial);
    return status ? status : sideeye_foveate(trial->model, &image, &view, &image, &trial->error);
}

static Trial sound_trial(const Case *wanted) {
    Trial trial = {wanted, .context = test_context(SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_AUTO)};
    memset(calls, 0, sizeof calls);
    ck_assert_msg(!take_glance(&trial), "%s", trial.error.message);
    sideeye_model_close(&trial.model);
    return trial;
}

static void assert_reported_then_survived(const Trial *sound, Fault fault, int call) {
    Trial trial = {sound->wanted, .context = sound->context};
    const char *name = sound->wanted->model;
    calls[fault] = 0;
    failing_call[fault] = call;
    SideeyeStatus status = take_glance(&trial);
    failing_call[fault] = 0;
    ck_assert_msg(status == (fault == ALLOCATION ? SIDEEYE_ERROR_MEMORY : SIDEEYE_ERROR_DEVICE),
                  "%s, call %d: status %d", name, call, status);
    ck_assert_ptr_nonnull(strstr(trial.error.message, sideeye_device(trial.context)->name));
    ck_assert_msg(!take_glance(&trial), "%s, after call %d: %s", name, call, trial.error.message);
    ck_assert_msg(memcmp(trial.pixels, sound->pixels, sizeof trial.pixels) == 0,
                  "%s gives another glance after call %d failed", name, call);
    sideeye_model_close(&trial.model);
    ck_assert_uint_eq(test_device(SIDEEYE_KERNELS_AUTO, SIDEEYE_GEMM_AUTO)->buffer_bytes, 0);
}

static void fail_each_call(Fault fault) {
    for (const Case *wanted = CASES; wanted < CASES + COUNT_OF(CASES); wanted++) {
        Trial sound = sound_trial(wanted);
        int count = calls[fault];
        ck_assert_int_gt(count, 0);
        for (int call = 1; call < count;
             call += call < EVERY_CALL_UP_TO ? 1 : divide_up(count, LATER_CALLS_TRIED))
            assert_reported_then_survived(&sound, fault, call);
        assert_reported_then_survived(&sound, fault, count);
    }
}

START_TEST(a_failed_allocation_is_reported_and_the_next_glance_is_right) {
    fail_each_call(ALLOCATION);
}

START_TEST(so_is_a_failed_command) {
    fail_each_call(COMMAND);
}

static void *glance_in_own_context(void *opaque) {
    Trial *trial = opaque;
    if (!sideeye_open(NULL, &trial->context, &trial->error))
        take_glance(trial);
    sideeye_model_close(&trial->model);
    sideeye_close(&trial->context);
    return NULL;
}

START_TEST(separate_contexts_work_in_separate_threads) {
    for (const Case *wanted = CASES; wanted < CASES + COUNT_OF(CASES); wanted++) {
        Trial sound = sound_trial(wanted);
        Trial trials[THREADS];
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++) {
            trials[i] = (Trial){.wanted = wanted};
            ck_assert(!pthread_create(&threads[i], NULL, glance_in_own_context, &trials[i]));
        }
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
        for (int i = 0; i < THREADS; i++) {
            ck_assert_msg(!trials[i].error.status, "%s", trials[i].error.message);
            ck_assert_mem_eq(trials[i].pixels, sound.pixels, sizeof sound.pixels);
        }
    }
}

Suite *test_suite(void) {
    return suite_of("faults", (const TTest *[]){a_failed_allocation_is_reported_and_the_next_glance_is_right,
                                                so_is_a_failed_command,
                                                separate_contexts_work_in_separate_threads, NULL});
}
