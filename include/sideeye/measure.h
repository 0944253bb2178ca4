/* Timing, checking and tuning a device. Part of sideeye.h, which is the header to include. */
#ifndef SIDEEYE_PUBLIC_MEASURE_H
#define SIDEEYE_PUBLIC_MEASURE_H

#include "model.h"

/* ---- Timing ---- */

typedef struct {
    const char *name; /* valid until the context is closed */
    double seconds;
} SideeyeStage;

/* While timing is on, each stage of a model waits for the device, which makes the whole a little slower.
 * Either value clears the totals. */
SIDEEYE_API void sideeye_time_stages(SideeyeContext *context, bool on);

/* Copies up to `capacity` totals, in the order in which the stages first ran, and returns how many. */
SIDEEYE_API int sideeye_stages(const SideeyeContext *context, SideeyeStage *stages, int capacity);

/* Multiply-adds in a model's convolutions; each is two floating-point operations. */
typedef struct {
    double direct;   /* by the definition of a convolution */
    double executed; /* in the matrix products that really ran, without Fourier or Winograd transforms */
} SideeyeWork;

/* For the last picture that the model was given. Both are zero for a model without a network. */
SIDEEYE_API SideeyeWork sideeye_model_work(const SideeyeModel *model);

/* ---- Measuring a device ---- */

/* The most that the context's buffers have held at once, without the driver's and CLBlast's own memory. */
SIDEEYE_API uint64_t sideeye_peak_buffer_bytes(const SideeyeContext *context);

/* The float32 operations a second of a kernel that does nothing but multiply and add in registers. */
SIDEEYE_API SideeyeStatus sideeye_measure_peak(SideeyeContext *context, double *flops, SideeyeError *error);

/* ---- Checking a device ---- */

typedef struct {
    const char *name;
    SideeyeGemm gemm;        /* SIDEEYE_GEMM_AUTO for a check that uses no back end */
    double error, tolerance; /* in the check's own unit; the error is infinite if it could not run */
    bool passed;
    const char *failure; /* why it could not run, or NULL; valid during the callback */
} SideeyeCheck;

/* Checks every kernel against plain C, through both back ends unless the context's settings choose one.
 * `report`, which may be NULL, is told of each check. Fails, after the last, unless all have passed. */
SIDEEYE_API SideeyeStatus sideeye_selftest(SideeyeContext *context,
                                           void (*report)(void *user, const SideeyeCheck *check), void *user,
                                           SideeyeError *error);

/* Fails unless a few patches of `glance` are what plain C computes from the weights file of an fgn. */
SIDEEYE_API SideeyeStatus sideeye_check_fgn(const char *weights_path, const SideeyeImage *picture,
                                            const SideeyeView *view, const SideeyeImage *glance,
                                            SideeyeError *error);

/* ---- Tuning ---- */

#define SIDEEYE_TUNING_BYTES 512

typedef struct {
    SideeyeGemm gemm;
    const char *parameters; /* empty for the defaults; both texts are valid during the callback */
    double seconds;         /* of the network's layers; infinite if it was rejected */
    const char *fault;      /* why it was rejected, or NULL */
} SideeyeCandidate;

typedef struct {
    const char *model;                                             /* "fgn" or "fast" */
    int width, height;                                             /* of the picture to time */
    void (*report)(void *user, const SideeyeCandidate *candidate); /* may be NULL */
    void *user;
} SideeyeTuning;

SIDEEYE_API SideeyeTuning sideeye_default_tuning(void);

/* Checks and times candidates, of both back ends unless the settings choose one, and stores the winners in
 * the device's cache, where sideeye_open finds them. Give it a process of its own: CLBlast's parameters
 * belong to the whole process, and cannot be set back to its own. */
SIDEEYE_API SideeyeStatus sideeye_tune(const SideeyeSettings *settings, const SideeyeTuning *tuning,
                                       SideeyeError *error);

/* One line: "tuned:" or "untuned:", then the back ends and parameters that the context uses. */
SIDEEYE_API void sideeye_describe_tuning(const SideeyeContext *context, char text[SIDEEYE_TUNING_BYTES]);

/* ---- Networks alone ---- */

/* The layers of a weights file without the model around them, for comparing with other frameworks. */
typedef struct SideeyeNetwork SideeyeNetwork;

/* Close a network before its context. */
SIDEEYE_API SideeyeStatus sideeye_network_open(SideeyeContext *context, const char *weights_path,
                                               SideeyeNetwork **network, SideeyeError *error);
SIDEEYE_API void sideeye_network_close(SideeyeNetwork **network);

/* Tensors are rows, then columns, then channels, with the shapes that the file's architecture gives them
 * when its first input is `width` by `height`. `inputs` has one for each input. */
SIDEEYE_API SideeyeStatus sideeye_network_run(SideeyeNetwork *network, int width, int height,
                                              const float *const *inputs, float *output, SideeyeError *error);

#endif
