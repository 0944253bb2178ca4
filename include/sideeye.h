/* libsideeye: what a person takes in of a picture at one glance.
 *
 * Positions are pixels from the top left corner; the centre of the first pixel is (0.5, 0.5).
 * Functions that can fail return a status and, if `error` is not NULL, describe the failure there.
 * The library never prints or exits. A context and its models belong to one thread at a time;
 * separate contexts, and the image functions, may be used from separate threads.
 * Every `_close` and `_free` function accepts a handle that is already closed.
 */
#ifndef SIDEEYE_H
#define SIDEEYE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SIDEEYE_API __attribute__((visibility("default")))

/* ---- Errors ---- */

typedef enum {
    SIDEEYE_OK = 0,
    SIDEEYE_ERROR_ARGUMENT, /* a value that the caller chose is out of range */
    SIDEEYE_ERROR_FILE,     /* the system could not read or write a file */
    SIDEEYE_ERROR_FORMAT,   /* a file is damaged, or of an unsupported kind */
    SIDEEYE_ERROR_LIMIT,    /* an input is past a stated limit */
    SIDEEYE_ERROR_MEMORY,
    SIDEEYE_ERROR_DEVICE,
    SIDEEYE_STOPPED, /* a progress callback asked to stop */
} SideeyeStatus;

typedef struct {
    SideeyeStatus status;
    char message[1024]; /* one line, without a newline */
} SideeyeError;

SIDEEYE_API const char *sideeye_version(void);

/* ---- Images ---- */

#define SIDEEYE_MAX_SIDE 32768
#define SIDEEYE_MAX_PIXELS 100000000

/* 8-bit sRGB, three bytes a pixel, rows from the top with no padding. */
typedef struct {
    int width, height;
    uint8_t *pixels;
} SideeyeImage;

typedef enum { SIDEEYE_PNG, SIDEEYE_JPEG } SideeyeFormat;

/* Allocates an image with undefined pixels. Release it with sideeye_image_free. */
SIDEEYE_API SideeyeStatus sideeye_image_create(int width, int height, SideeyeImage *image,
                                               SideeyeError *error);
SIDEEYE_API void sideeye_image_free(SideeyeImage *image);

/* Reads a PNG, JPEG or WebP, upright and in sRGB. A NULL path is standard input. The caller frees it. */
SIDEEYE_API SideeyeStatus sideeye_image_read(const char *path, SideeyeImage *image, SideeyeError *error);

/* As sideeye_image_read, from the bytes of a file. */
SIDEEYE_API SideeyeStatus sideeye_image_decode(const void *data, size_t size, SideeyeImage *image,
                                               SideeyeError *error);

/* The bytes of a file, which the caller releases with free(). */
SIDEEYE_API SideeyeStatus sideeye_image_encode(const SideeyeImage *image, SideeyeFormat format, char **data,
                                               size_t *size, SideeyeError *error);

/* Replaces the file at `path` whole, or leaves it as it was. A NULL path is standard output. A process that
 * is killed while it writes leaves a hidden file beside it, whose name fits this shell pattern. */
#define SIDEEYE_PARTIAL_FILES ".sideeye-[0-9]*-[0-9]*.part"
SIDEEYE_API SideeyeStatus sideeye_image_write(const char *path, const SideeyeImage *image,
                                              SideeyeFormat format, SideeyeError *error);

/* White, or dark grey for a picture that would vanish on white. */
#define SIDEEYE_AUTO_BACKGROUND (-1)

typedef struct {
    int32_t background; /* behind transparent parts: 0xRRGGBB or SIDEEYE_AUTO_BACKGROUND */
    const char *name;   /* of the file, since "@2x" in it declares a density. NULL is the path, if any */
    int max_pixels;     /* a larger picture is refused before it is decoded. Zero is SIDEEYE_MAX_PIXELS */
} SideeyeDecoding;

/* What a file says beside its pixels. */
typedef struct {
    double density;       /* for SideeyeSetup: 2 or 3 for a screenshot that says so, and otherwise 1 */
    double dots_per_inch; /* for SideeyeMetadata; zero if unknown */
    int32_t background;   /* 0xRRGGBB, if it had transparency */
    bool had_transparency;
} SideeyeImageInfo;

/* All that an output carries beside its pixels. */
typedef struct {
    double dots_per_inch; /* zero for none */
    const char *comment;  /* ASCII, as from sideeye_describe_glance, of at most 65,533 bytes; or NULL */
} SideeyeMetadata;

/* The four functions above in full. `decoding`, `info` and `metadata` may be NULL. */
SIDEEYE_API SideeyeStatus sideeye_image_read_with(const char *path, const SideeyeDecoding *decoding,
                                                  SideeyeImage *image, SideeyeImageInfo *info,
                                                  SideeyeError *error);
SIDEEYE_API SideeyeStatus sideeye_image_decode_with(const void *data, size_t size,
                                                    const SideeyeDecoding *decoding, SideeyeImage *image,
                                                    SideeyeImageInfo *info, SideeyeError *error);
SIDEEYE_API SideeyeStatus sideeye_image_encode_with(const SideeyeImage *image, SideeyeFormat format,
                                                    const SideeyeMetadata *metadata, char **data,
                                                    size_t *size, SideeyeError *error);
SIDEEYE_API SideeyeStatus sideeye_image_write_with(const char *path, const SideeyeImage *image,
                                                   SideeyeFormat format, const SideeyeMetadata *metadata,
                                                   SideeyeError *error);

typedef struct {
    SideeyeFormat format;
    int width, height;
    char *comment; /* NULL if it has none; the caller releases it with free() */
} SideeyeStoredImage;

/* Describes a PNG or JPEG that was written earlier. It decodes all of it, so a damaged one fails. */
SIDEEYE_API SideeyeStatus sideeye_image_inspect(const char *path, SideeyeStoredImage *stored,
                                                SideeyeError *error);

/* Continues `hash`, which may start at zero, over more bytes. For records; not cryptographic. */
SIDEEYE_API uint64_t sideeye_hash(uint64_t hash, const void *data, size_t size);

/* ---- Devices and contexts ---- */

typedef struct {
    char name[256], platform[256], driver[256];
    bool is_gpu;
    bool is_default; /* the best GPU, else the CPU */
    int compute_units;
    uint64_t memory_bytes;
} SideeyeDeviceInfo;

/* Describes up to `capacity` devices and sets `count` to that number. With no device, it fails with a
 * message that says what to install. */
SIDEEYE_API SideeyeStatus sideeye_list_devices(SideeyeDeviceInfo *devices, int capacity, int *count,
                                               SideeyeError *error);

/* The back end of convolutions. */
typedef enum { SIDEEYE_GEMM_AUTO, SIDEEYE_GEMM_CLBLAST, SIDEEYE_GEMM_BUILTIN } SideeyeGemm;

/* The shape of the hot kernels: vectors in registers for CPUs, tiles in local memory for GPUs. */
typedef enum {
    SIDEEYE_KERNELS_AUTO,
    SIDEEYE_KERNELS_CPU, /* the one of the last two that suits the device */
    SIDEEYE_KERNELS_GPU,
    SIDEEYE_KERNELS_NARROW, /* the CPU shape for registers of up to 8 floats */
    SIDEEYE_KERNELS_WIDE,   /* and for those of 16 */
} SideeyeKernels;

#define SIDEEYE_DEFAULT_DEVICE (-1)

typedef struct {
    int device; /* an index into sideeye_list_devices, or SIDEEYE_DEFAULT_DEVICE */
    SideeyeGemm gemm;
    SideeyeKernels kernels;
    /* Told of anything that makes a call slow, such as compiling kernels. May be NULL. */
    void (*notice)(void *user, const char *message);
    void *user;
} SideeyeSettings;

typedef struct SideeyeContext SideeyeContext;

SIDEEYE_API SideeyeSettings sideeye_default_settings(void);

/* NULL settings are the defaults. Close a context after its models. */
SIDEEYE_API SideeyeStatus sideeye_open(const SideeyeSettings *settings, SideeyeContext **context,
                                       SideeyeError *error);
SIDEEYE_API void sideeye_close(SideeyeContext **context);

/* Valid until the context is closed. */
SIDEEYE_API const SideeyeDeviceInfo *sideeye_device(const SideeyeContext *context);

/* ---- Views: see docs/viewing.md ---- */

#define SIDEEYE_MAX_COORDINATE 1e6
#define SIDEEYE_MAX_UNIFORM_PX 400
#define SIDEEYE_PAPER_PIXELS_PER_DEGREE 49.0
#define SIDEEYE_PAPER_FOVEA_PX 64.0
#define SIDEEYE_MIN_PIXELS_PER_DEGREE 0.001
#define SIDEEYE_MAX_PIXELS_PER_DEGREE 1e5
#define SIDEEYE_MAX_DENSITY 4
#define SIDEEYE_MAX_FIELD_DEGREES 160 /* of a flat picture, from corner to corner */
#define SIDEEYE_DESCRIPTION_BYTES 512

/* One glance at one picture. Lengths are in the picture's own pixels, whatever its density. */
typedef struct {
    double x, y;     /* the fixation, which may lie outside the picture */
    double fovea_px; /* pixels within this distance of the fixation are kept as they are */
    uint64_t seed;
    /* If not zero, every pixel is seen at this eccentricity, in 1x pixels, and there is no fixation or
     * fovea. "blur" and "fgn" refuse it. */
    double uniform_px;
    double pixels_per_degree; /* of visual angle, at the centre; it sets the acuity. Zero is the paper's 49 */
    double density;           /* 2 for a 2x screenshot, which is seen as its 1x twin is. Zero is 1 */
    double centre_x, centre_y; /* the point straight ahead of the eye */
    /* A flat screen or a camera's frame, on which a degree covers more pixels away from the centre, and so
     * does the fovea. If false, a degree is the same everywhere. */
    bool is_flat;
} SideeyeView;

typedef enum {
    SIDEEYE_PRESET_NONE,
    SIDEEYE_PRESET_PHONE,
    SIDEEYE_PRESET_LAPTOP,
    SIDEEYE_PRESET_DESKTOP,
    SIDEEYE_PRESET_CAR,
} SideeyePreset;

typedef enum { SIDEEYE_FOVEA_PAPER, SIDEEYE_FOVEA_PIXELS, SIDEEYE_FOVEA_DEGREES } SideeyeFoveaUnit;

/* How pictures are seen. Zero means "not given", and all zeros is the paper's set-up. Give at most one of a
 * screen, a camera and pixels per degree. */
typedef struct {
    SideeyePreset preset;                /* a screen; it supplies whichever of the next two is zero */
    double screen_width_cm, distance_cm; /* the picture fills this width */
    double field_degrees;                /* a camera's, across the picture's width */
    double pixels_per_degree;            /* the same everywhere, in the picture's own pixels */
    double density;                      /* from 1 to SIDEEYE_MAX_DENSITY, as SideeyeImageInfo gives it */
    double fovea;                        /* its radius, in the unit below */
    SideeyeFoveaUnit fovea_unit;         /* SIDEEYE_FOVEA_PAPER is 1.31 degrees, whatever `fovea` is */
} SideeyeSetup;

/* The centre of a picture of this size, in the paper's set-up, with seed 0. */
SIDEEYE_API SideeyeView sideeye_default_view(int width, int height);

/* The same in any set-up. Fails for one that is contradictory or out of range. */
SIDEEYE_API SideeyeStatus sideeye_setup_view(const SideeyeSetup *setup, int width, int height,
                                             SideeyeView *view, SideeyeError *error);

/* The part of that check which needs no picture. */
SIDEEYE_API SideeyeStatus sideeye_check_setup(const SideeyeSetup *setup, SideeyeError *error);

/* One line for people: the set-up, and the view that sideeye_setup_view made of it. */
SIDEEYE_API void sideeye_describe_setup(const SideeyeSetup *setup, const SideeyeView *view,
                                        char text[SIDEEYE_DESCRIPTION_BYTES]);

/* The true angle between the fixation and a point, in degrees. */
SIDEEYE_API double sideeye_view_eccentricity(const SideeyeView *view, double x, double y);

/* The point that lies `degrees` from the fixation, in a direction that turns clockwise from the right. False
 * if that line of sight misses the picture's plane. */
SIDEEYE_API bool sideeye_view_point(const SideeyeView *view, double degrees, double direction_degrees,
                                    double *x, double *y);

/* From the centre to a point `degrees` away from it. Infinite if a flat picture has no such point. */
SIDEEYE_API double sideeye_view_offset_px(const SideeyeView *view, double degrees);

/* ---- Models ---- */

typedef struct SideeyeModel SideeyeModel;

/* `name` is "fast" (or NULL), "fgn", "ttm", "blur", "disarray" (`fast` without its network) or a weights
 * file, whose architecture says whether it is `fast` or `fgn`. */
SIDEEYE_API SideeyeStatus sideeye_model_open(SideeyeContext *context, const char *name, SideeyeModel **model,
                                             SideeyeError *error);
SIDEEYE_API void sideeye_model_close(SideeyeModel **model);

/* "fast", "fgn", "ttm", "blur" or "disarray". */
SIDEEYE_API const char *sideeye_model_name(const SideeyeModel *model);

/* Writes the model's weights in float32, replacing the file whole. Fails for a model without any. */
SIDEEYE_API SideeyeStatus sideeye_model_save(const SideeyeModel *model, const char *path,
                                             SideeyeError *error);

/* Fails for a view that the model would refuse, whatever the picture. */
SIDEEYE_API SideeyeStatus sideeye_model_check_view(const SideeyeModel *model, const SideeyeView *view,
                                                   SideeyeError *error);

/* One line of JSON for SideeyeMetadata: version, model, hashes of its weights and kernels, and the view. */
SIDEEYE_API SideeyeStatus sideeye_describe_glance(SideeyeModel *model, const SideeyeView *view,
                                                  char text[SIDEEYE_DESCRIPTION_BYTES], SideeyeError *error);

/* Fills `glance`, which the caller allocates at the size of `picture`; the two may be one image.
 * The same picture and view give the same pixels on the same kind of device and driver. */
SIDEEYE_API SideeyeStatus sideeye_foveate(SideeyeModel *model, const SideeyeImage *picture,
                                          const SideeyeView *view, SideeyeImage *glance, SideeyeError *error);

/* sideeye_foveate in two parts, for many views of one picture. The model keeps a copy of the picture until
 * it is given another, by either function. */
SIDEEYE_API SideeyeStatus sideeye_model_set_picture(SideeyeModel *model, const SideeyeImage *picture,
                                                    SideeyeError *error);
SIDEEYE_API SideeyeStatus sideeye_model_render(SideeyeModel *model, const SideeyeView *view,
                                               SideeyeImage *glance, SideeyeError *error);

/* After sideeye_model_set_picture: renders the most demanding fixations once. From then on, with the model
 * "fast", sideeye_model_render allocates and compiles nothing for `view` with any fixation or seed, and nor
 * does sideeye_model_set_picture for a picture of the same size. See docs/live.md. */
SIDEEYE_API SideeyeStatus sideeye_model_prepare(SideeyeModel *model, const SideeyeView *view,
                                                SideeyeError *error);

/* ---- What survives of a region ---- */

#define SIDEEYE_MAX_REGIONS 16
#define SIDEEYE_MAX_SURVEY_SEEDS 32
#define SIDEEYE_MAX_GRID_SIDE 64

/* A region counts as keeping its shape from this figure up. A convention, not a measured threshold. */
#define SIDEEYE_KEPT_SHAPE 0.6

/* In pixels, wholly inside its picture. */
typedef struct {
    int x, y, width, height;
} SideeyeRegion;

/* docs/comparing.md defines the figures. A share is from 0 to 1, or NaN if there was nothing to lose. */
typedef struct {
    double shape;    /* the share that survives */
    double colour;   /* the share of `contrast` that survives */
    double contrast; /* between the region and its surround in the picture, in CIE76 units */
} SideeyeSurvival;

/* `glance` is what a model made of `picture` and `view`. */
SIDEEYE_API SideeyeStatus sideeye_measure_region(const SideeyeImage *picture, const SideeyeImage *glance,
                                                 const SideeyeView *view, SideeyeRegion region,
                                                 SideeyeSurvival *survival, SideeyeError *error);

/* Fixations at the centres of equal cells that cover a picture, numbered by rows from the top left. */
typedef struct {
    int columns, rows;
} SideeyeGrid;

/* Moves the view's fixation to that cell. */
SIDEEYE_API void sideeye_fixate_cell(SideeyeGrid grid, int cell, const SideeyeImage *picture,
                                     SideeyeView *view);

/* A figure over several seeds. */
typedef struct {
    double mean, low, high;
} SideeyeSpread;

#define SIDEEYE_TOO_CLOSE (-1)

/* The index of the spread whose every seed beats every seed of the others, with a mean at least 0.05 higher.
 * SIDEEYE_TOO_CLOSE if there is none, or if any is NaN. */
SIDEEYE_API int sideeye_clear_best(const SideeyeSpread *spreads, int count);

typedef struct {
    const SideeyeImage *picture; /* must outlive the survey */
    SideeyeView view;            /* with the first seed; the others count up from it */
    const SideeyeRegion *regions;
    int region_count; /* may be zero */
    int seeds;
    SideeyeGrid map; /* the fixations of the maps, or zeros for none */
} SideeyeSurveyPlan;

typedef struct {
    SideeyeSpread shape, colour; /* NaN until every seed has been added */
    double contrast;
    /* The shape from each fixation of the map, valid until the survey is closed; NULL until all are added. */
    const double *map;
    double kept_share; /* of the map's fixations, those from which it keeps its shape; NaN without a map */
} SideeyeFindings;

/* Measures regions over seeds, then over a map of fixations. The caller renders the views, so it can share
 * its model, show progress, or stop:
 *
 *     while (sideeye_survey_next(survey, &view)) {
 *         sideeye_model_render(model, &view, &glance, NULL);
 *         sideeye_survey_add(survey, &glance, NULL);
 *     }
 */
typedef struct SideeyeSurvey SideeyeSurvey;

SIDEEYE_API SideeyeStatus sideeye_survey_open(const SideeyeSurveyPlan *plan, SideeyeSurvey **survey,
                                              SideeyeError *error);
SIDEEYE_API void sideeye_survey_close(SideeyeSurvey **survey);

/* Sets `view`, unless it is NULL, to the view that is needed next. Returns how many are still needed. */
SIDEEYE_API int sideeye_survey_next(const SideeyeSurvey *survey, SideeyeView *view);
SIDEEYE_API SideeyeStatus sideeye_survey_add(SideeyeSurvey *survey, const SideeyeImage *glance,
                                             SideeyeError *error);

/* `region` is an index into the plan's regions. */
SIDEEYE_API SideeyeFindings sideeye_survey_findings(const SideeyeSurvey *survey, int region);

/* ---- Synthesis: the model "ttm" ---- */

#define SIDEEYE_MAX_ITERATIONS 10000
#define SIDEEYE_MIN_POOLING_RATE 0.1
#define SIDEEYE_MAX_POOLING_RATE 2.0

typedef struct {
    int iterations;      /* each stage of a synthesis takes steps in proportion */
    double pooling_rate; /* a pooling window's radial length over its eccentricity */
    /* Called after every iteration, with the share of the picture's work that is done. False ends
     * sideeye_foveate with SIDEEYE_STOPPED and leaves the glance as it was. May be NULL. */
    bool (*progress)(void *user, double done);
    void *user;
} SideeyeSynthesis;

SIDEEYE_API SideeyeSynthesis sideeye_default_synthesis(void);

/* For every later picture. Fails for any other model. */
SIDEEYE_API SideeyeStatus sideeye_model_set_synthesis(SideeyeModel *model, const SideeyeSynthesis *synthesis,
                                                      SideeyeError *error);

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

/* ---- Training ---- */

typedef struct {
    int step, steps;
    double loss;          /* of this step */
    double held_out_loss; /* NaN unless it was measured at this step */
    bool saved;           /* a checkpoint was written at this step */
} SideeyeTrainingProgress;

/* A position in a picture of any size: so many pixels plus so much of its width or height. */
typedef struct {
    double px, share;
} SideeyeOffset;

/* What `fgn` learns from: each picture with a target. */
typedef struct {
    const char *const *targets; /* a path for each picture, or NULL to make the targets with `model` */
    const char *model;          /* as for sideeye_model_open */
    SideeyeOffset x, y;         /* the fixation of every target */
    double fovea_px;
    double pixel_weight;     /* of the mean absolute difference, with colour from 0 to 1 */
    double fovea_weight;     /* added to that in the fovea */
    double statistic_weight; /* of the statistic error */
    double shape_weight;     /* of the shape that the result keeps beyond what the target does */
} SideeyePairs;

typedef struct {
    const char *model;      /* "fast" or "fgn" */
    const char *start_path; /* weights to train on from, or NULL for seeded ones */
    int width;          /* of `fgn`; a narrower start is widened. Zero is the start's, else the paper's 256 */
    SideeyePairs pairs; /* for `fgn` only */
    const char *const *pictures; /* paths; one in twenty is held out */
    int picture_count;
    const char *weights_path;    /* written when training ends */
    const char *checkpoint_path; /* written as training goes, and removed when it ends */
    bool half_precision;         /* the weights, but not checkpoints, are written in float16 */
    bool resume;                 /* go on from the checkpoint, exactly as if never stopped */
    int steps;
    int batch;            /* crops a step */
    int crop_px;          /* a multiple of 32 */
    int checkpoint_steps; /* steps between checkpoints, each with a held-out loss */
    double learning_rate; /* at its peak; zero is one that suits the model and its width */
    uint64_t seed;
    /* Called after every step. False writes a checkpoint and ends with SIDEEYE_STOPPED. May be NULL. */
    bool (*progress)(void *user, const SideeyeTrainingProgress *progress);
    void *user;
} SideeyeTraining;

SIDEEYE_API SideeyeTraining sideeye_default_training(void);

SIDEEYE_API SideeyeStatus sideeye_train(SideeyeContext *context, const SideeyeTraining *training,
                                        SideeyeError *error);

/* ---- Comparing with the model "ttm" ---- */

#define SIDEEYE_MAX_COMPARED_PIXELS (1 << 24)

/* How one candidate, such as a model's output, compares. docs/eval.md defines the figures. Each is NaN where
 * there is nothing to measure. Levels run from 0 to 255. */
typedef struct {
    double statistic_mean, statistic_deviation; /* over the pooling windows, against the reference */
    double fovea_levels;                        /* from the picture, in the fovea */
    double distance_levels;                     /* from the reference, everywhere */
    /* What survives of the picture in the ring: 1 is all of it. */
    double shape, fine_position, coarse_position;
} SideeyeComparison;

/* Fails for a picture or view that cannot be compared, and with SIDEEYE_ERROR_FORMAT for a `reference` that
 * cannot be an output for them: one of another size, or with another fovea. `reference` may be NULL. */
SIDEEYE_API SideeyeStatus sideeye_check_comparable(const SideeyeImage *picture, const SideeyeView *view,
                                                   const SideeyeImage *reference, SideeyeError *error);

/* Fills a comparison for each of `count` candidates of the picture's size. `reference` is what "ttm" makes of
 * the picture and view, and `ring_px` is the eccentricity at which shape and position are measured. */
SIDEEYE_API SideeyeStatus sideeye_compare(SideeyeContext *context, const SideeyeImage *picture,
                                          const SideeyeView *view, const SideeyeImage *reference,
                                          double ring_px, const SideeyeImage *candidates, int count,
                                          SideeyeComparison *comparisons, SideeyeError *error);

/* The `fovea_levels` of an fgn's network itself, without the picture's own pixels pasted over its output. */
SIDEEYE_API SideeyeStatus sideeye_measure_fgn_fovea(SideeyeModel *model, const SideeyeImage *picture,
                                                    const SideeyeView *view, double *levels,
                                                    SideeyeError *error);

#ifdef __cplusplus
}
#endif
#endif
