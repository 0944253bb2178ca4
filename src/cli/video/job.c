/* Colour is converted by the threads that read and write, so the device waits for neither. */
#include "cli/video/job.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/pixels.h"
#include "cli/files/interrupt.h"
#include "cli/files/output.h"
#include "cli/render/mark.h"
#include "cli/render/renderer.h"
#include "cli/show/progress.h"
#include "cli/video/source.h"
#include "design/models.h"
#include "tool/memory.h"
#include "tool/pipeline.h"
#include "video/reader.h"
#include "video/writer.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { TERMINAL_SECONDS = 1, LOG_SECONDS = 30 };
enum { SLOTS = 4 }; /* a frame for each stage, and one to spare */

typedef struct {
    uint8_t *samples;
    SideeyeImage picture, glance; /* a replay has no picture here */
} Slot;

typedef struct {
    const VideoJob *job;
    const char *output_name;
    VideoSource source;
    Renderer renderer;
    FileWriter writer;
    Pipeline pipeline;
    Slot slots[SLOTS];
    _Atomic Exit status;
    long written;
    double first_seconds, shown_seconds; /* when the first frame was written, and progress last shown */
} Video;

/* Only the first failure is told, since it may cause others. Returns whether the stage goes on. */
static bool goes_on(Video *video, SideeyeStatus status, const char *name, const SideeyeError *error) {
    if (status && status != SIDEEYE_STOPPED && !interrupt_is_pending() &&
        !atomic_exchange(&video->status, EXIT_FAILED))
        report("%s: %s", name, error->message);
    return !status && !interrupt_is_pending();
}

static bool gives_up(void *user) {
    const Video *video = user;
    return video->pipeline.is_ending || interrupt_is_pending();
}

static bool decode_frame(void *user, long frame) {
    Video *video = user;
    if (video->job->is_replay)
        return frame < video->source.frames;
    const YuvFormat *format = &video->source.header.format;
    const Reader reader = {video->source.file, gives_up, video};
    Slot *slot = &video->slots[frame % SLOTS];
    SideeyeError error;
    SideeyeStatus status = reader_frame(&reader, frame, slot->samples, yuv_frame_bytes(format), &error);
    if (!status)
        yuv_to_rgb(format, slot->samples, slot->picture.pixels);
    return goes_on(video, status, video->source.name, &error);
}

static bool is_still_wanted(void *user) {
    (void)user;
    return !interrupt_is_pending();
}

static bool foveate_frame(void *user, long frame) {
    Video *video = user;
    Slot *slot = &video->slots[frame % SLOTS];
    SideeyeModel *model = video->renderer.model;
    SideeyeView view = source_view(&video->source, frame);
    bool is_slow = model_named(sideeye_model_name(model))->is_slow; // too slow for Ctrl-C to wait
    SideeyeError error;
    SideeyeStatus status =
        video->job->is_replay ? SIDEEYE_OK : sideeye_model_set_picture(model, &slot->picture, &error);
    if (!status)
        status = sideeye_model_render_while(model, &view, is_slow ? is_still_wanted : NULL, NULL,
                                            &slot->glance, &error);
    return goes_on(video, status, video->source.name, &error);
}

/* Frames a second from the first one's end on, since that one compiles the kernels. */
static double pace(const Video *video) {
    return (double)(video->written - 1) / (clock_seconds() - video->first_seconds);
}

static void show_progress(Video *video) {
    double seconds = clock_seconds();
    if (video->written == 1)
        video->first_seconds = video->shown_seconds = seconds;
    if (seconds - video->shown_seconds < (isatty(STDERR_FILENO) ? TERMINAL_SECONDS : LOG_SECONDS))
        return;
    video->shown_seconds = seconds;
    long left = video->source.frames - video->written;
    if (left < 0)
        report_status("frame %ld, %.1f a second", video->written, pace(video));
    else
        report_status("frame %ld of %ld, %.1f a second%s", video->written, video->source.frames, pace(video),
                      describe_time_left((double)left / pace(video)).text);
}

static bool encode_frame(void *user, long frame) {
    Video *video = user;
    const Y4mHeader *header = &video->source.header;
    Slot *slot = &video->slots[frame % SLOTS];
    SideeyeView view = source_view(&video->source, frame);
    if (video->job->marks)
        mark_fixation(&slot->glance, &view);
    yuv_from_rgb(&header->format, slot->glance.pixels, slot->picture.pixels, slot->samples);
    SideeyeError error;
    SideeyeStatus status = writer_frame(&video->writer, header, frame, slot->samples, &error);
    if (!status) {
        video->written++;
        show_progress(video);
    }
    return goes_on(video, status, video->output_name, &error);
}

static Exit open_model(Video *video) {
    const VideoJob *job = video->job;
    video->renderer = (Renderer){.settings = job->settings, .name = job->model};
    Exit status = renderer_open(&video->renderer);
    SideeyeError error;
    if (!status && job->is_replay &&
        sideeye_model_set_picture(video->renderer.model, &video->source.scene.image, &error))
        return report_error(&error);
    return status;
}

static SideeyeImage allocate_image(const YuvFormat *format) {
    size_t pixels = (size_t)format->width * (size_t)format->height;
    return (SideeyeImage){format->width, format->height, allocate_zeroed(pixels, RGB_BYTES)};
}

static void allocate_slots(Video *video) {
    const YuvFormat *format = &video->source.header.format;
    for (Slot *slot = video->slots; slot < video->slots + SLOTS; slot++)
        *slot = (Slot){.samples = allocate_zeroed(yuv_frame_bytes(format), 1),
                       .picture = video->job->is_replay ? (SideeyeImage){0} : allocate_image(format),
                       .glance = allocate_image(format)};
}

static void free_slots(Video *video) {
    for (Slot *slot = video->slots; slot < video->slots + SLOTS; slot++) {
        free(slot->samples);
        free(slot->picture.pixels);
        free(slot->glance.pixels);
    }
}

/* False, with errno set, if the output could not be opened or was not kept. */
static bool write_frames(Video *video) {
    if (!file_writer_open(&video->writer, video->job->output))
        return false;
    if (!pipeline_run(&video->pipeline))
        video->status = report_exit(EXIT_FAILED, "cannot start a thread");
    return file_writer_close(&video->writer, !video->status && !interrupt_is_pending());
}

static Exit write_output(Video *video) {
    OutputGuard guard;
    if (!output_begin(video->job->output, &guard))
        return EXIT_FAILED;
    SideeyeError error;
    if (!write_frames(video))
        goes_on(video, error_from_errno(&error, NULL), video->output_name, &error);
    output_end(guard);
    return video->status;
}

static void summarise(const Video *video) {
    const VideoSource *source = &video->source;
    char assumed[SCENE_DESCRIPTION_BYTES];
    scene_describe(&source->scene, assumed);
    report("%s", assumed);
    if (source->gaze.count)
        gaze_report_coverage(&source->gaze, (double)video->written / ratio_value(source->header.rate));
    if (video->written == 1)
        report("wrote 1 frame to %s", video->output_name);
    else
        report("wrote %ld frames to %s, %.1f a second", video->written, video->output_name, pace(video));
}

Exit video_job_run(const VideoJob *job) {
    Video video = {
        .job = job,
        .output_name = job->output ? job->output : "standard output",
        .pipeline = {.stages = {decode_frame, foveate_frame, encode_frame}, .slots = SLOTS, .user = &video}};
    Exit status = source_open(job, &video.source);
    if (!status)
        status = open_model(&video);
    if (!status) {
        allocate_slots(&video);
        status = write_output(&video);
        free_slots(&video);
    }
    if (!status)
        summarise(&video);
    renderer_close(&video.renderer);
    source_close(&video.source);
    return status;
}
