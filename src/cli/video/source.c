#include "cli/video/source.h"

#include "video/reader.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

static const double SQUARE_TOLERANCE = 0.01;
static const double ROUNDING_FRAMES = 1e-6;

static Exit open_picture(const VideoJob *job, VideoSource *source) {
    SideeyeError error;
    const SideeyeImage *image = &source->scene.image;
    if (scene_read(&job->viewing, job->input, &source->scene, &error) ||
        y4m_make_header(image->width, image->height, job->rate, &source->header, &error))
        return report_error(&error);
    return EXIT_DONE;
}

static Exit open_stream(const VideoJob *job, VideoSource *source) {
    source->file = job->input ? open(job->input, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    if (source->file < 0)
        return report_errno(source->name);
    const Reader reader = {.file = source->file};
    const Y4mHeader *header = &source->header;
    SideeyeError error;
    if (reader_header(&reader, &source->header, &error))
        return report_exit(EXIT_FAILED, "%s: %s", source->name, error.message);
    if (job->gaze.path && ratio_value(header->rate) == 0)
        return report_exit(EXIT_FAILED,
                           "%s: --gaze needs a frame rate, and the video has none: give ffmpeg -r 30",
                           source->name);
    if (scene_of_size(&job->viewing, header->format.width, header->format.height, &source->scene, &error))
        return report_error(&error);
    double aspect = ratio_value(header->pixel_aspect);
    if (aspect > 0 && fabs(aspect - 1) > SQUARE_TOLERANCE)
        report("%s: its pixels are not square, so the fovea will not be round: give ffmpeg -vf "
               "scale=iw*sar:ih,setsar=1",
               source->name);
    source->frames = reader_count_frames(&reader, header);
    return EXIT_DONE;
}

/* Unless told, it lasts until a frame has shown the last sample. */
static Exit measure_replay(const VideoJob *job, VideoSource *source) {
    double rate = ratio_value(source->header.rate);
    if (job->seconds == 0 && source->gaze.end_seconds < 0)
        return report_exit(EXIT_FAILED, "%s: it ends before the replay starts", job->gaze.path);
    double frames =
        job->seconds > 0 ? job->seconds * rate : source->gaze.end_seconds * rate + 0.5; // see source_view
    source->frames = (long)fmax(1, ceil(frames - ROUNDING_FRAMES));
    return EXIT_DONE;
}

Exit source_open(const VideoJob *job, VideoSource *source) {
    *source = (VideoSource){.name = job->input ? job->input : "standard input", .file = -1};
    Exit status = job->is_replay ? open_picture(job, source) : open_stream(job, source);
    YuvFormat *format = &source->header.format;
    format->matrix = job->matrix;
    if (!status && job->gaze.path)
        status = gaze_load(&job->gaze, format->width, format->height, &source->gaze);
    return !status && job->is_replay ? measure_replay(job, source) : status;
}

void source_close(VideoSource *source) {
    if (source->file > STDIN_FILENO)
        close(source->file);
    sideeye_image_free(&source->scene.image);
    gaze_free(&source->gaze);
}

/* A frame takes the gaze at the middle of its time on screen. */
SideeyeView source_view(const VideoSource *source, long frame) {
    SideeyeView view = source->scene.view;
    if (source->gaze.count) {
        GazePoint point = gaze_at(&source->gaze, ((double)frame + 0.5) / ratio_value(source->header.rate));
        view.x = point.x;
        view.y = point.y;
    }
    return view;
}
