#include "base/file.h"
#include "cli/commands.h"
#include "cli/files/clashes.h"
#include "cli/render/mark.h"
#include "cli/render/settings.h"
#include "cli/video/job.h"
#include "tool/paths.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { DEFAULT_RATE = 30, MAX_RATE = 1000 };
static const double MIN_RATE = 0.01;
static const double MIN_SECONDS = 0.001;

static bool is_same_coordinate(Coordinate a, Coordinate b) {
    return a.value == b.value && a.unit == b.unit;
}

static Exit check_choices(const VideoJob *job, const Viewing *defaults) {
    const Viewing *viewing = &job->viewing;
    if (job->gaze.path && !(is_same_coordinate(viewing->at.x, defaults->at.x) &&
                            is_same_coordinate(viewing->at.y, defaults->at.y)))
        return usage_error(&video_command, "give --at or --gaze, not both");
    if (job->is_replay && !job->gaze.path)
        return usage_error(&video_command, "a still picture needs --gaze FILE; for one glance, use foveate");
    if (!job->is_replay && (job->rate > 0 || job->seconds > 0 || viewing->viewport.width ||
                            viewing->background != defaults->background))
        return usage_error(&video_command,
                           "--rate, --duration, --viewport and --background are only for a still picture");
    Exit status = gaze_check(&video_command, &job->gaze);
    return status ? status : viewing_check(&video_command, viewing);
}

static Exit check_streams(const VideoJob *job) {
    if (!job->input && isatty(STDIN_FILENO))
        return usage_error(&video_command, "name a Y4M file, or pipe one in from ffmpeg");
    if (!job->output && isatty(STDOUT_FILENO))
        return usage_error(&video_command,
                           "a terminal cannot show video: give -o FILE.y4m, or pipe it to ffmpeg");
    if (file_is_replaced_whole(job->output) && strcasecmp(path_extension(job->output), ".y4m") != 0)
        return usage_error(&video_command,
                           "%s: only .y4m can be written; for another format, pipe it to ffmpeg",
                           job->output);
    Job jobs[] = {{(char *)job->input, (char *)job->output}, {(char *)job->gaze.path, (char *)job->output}};
    Exit status = refuse_clashes(&(Plan){.jobs = jobs, .count = job->gaze.path ? 2 : 1}, job->model);
    return status || !job->output ? status : path_check_file(job->output);
}

static Exit run(char **arguments) {
    VideoJob job = {0};
    ViewingOptions viewing = viewing_options(&job.viewing);
    const Viewing defaults = job.viewing;
    GazeOptions gaze = gaze_options(&job.gaze);
    DeviceOptions device = device_options(&job.settings);
    const Option output[] = {
        {"output", "OUT", &text_value, &job.output, .help = "a .y4m file, instead of standard output",
         .letter = 'o'},
        {0},
    };
    const Option own[] = {
        mark_option(&job.marks),
        model_option(&job.model),
        {"matrix", "auto|601|709", &choice_value, &job.matrix,
         .help = "of the colours, which Y4M leaves out (default: 709 for HD, else 601)"},
        {"rate", "FPS", &optional_number_value, &job.rate, "replay: frames a second (default 30)",
         .low = MIN_RATE, .high = MAX_RATE},
        {"duration", "SECONDS", &optional_number_value, &job.seconds,
         "replay: its length (default: the gaze's)", .low = MIN_SECONDS, .high = GAZE_MAX_SECONDS},
        {0},
    };
    const Option *tables[] = {
        output,       viewing.at,    gaze.table,   own, viewing.viewport, viewing.background,
        viewing.seed, viewing.setup, device.table, NULL};
    Operands operands;
    if (!options_parse(&video_command, tables, arguments, &operands))
        return operands.status;
    job.input = path_or_stream(operands.count ? operands.items[0] : NULL);
    job.output = path_or_stream(job.output);
    job.is_replay = job.input && path_is_picture(job.input);
    Exit status = check_choices(&job, &defaults);
    if (!status)
        status = check_streams(&job);
    if (job.rate == 0)
        job.rate = DEFAULT_RATE;
    return status ? status : video_job_run(&job);
}

const Command video_command = {
    .name = "video",
    .summary = "Foveate a video, or replay an eye tracker's recording over a picture",
    .synopsis = "[IN] [-o OUT.y4m] [--at X,Y | --gaze FILE] [OPTIONS]",
    .details = "IN is a Y4M video (default: standard input), or a still picture for a replay. Frames are "
               "treated one\n"
               "by one, with no model of motion.\n"
               "\n"
               "Examples:\n"
               "  " PROGRAM " video drive.y4m --at 50%,80% --fov 90 -o glance.y4m\n"
               "  " PROGRAM " video page.png --gaze gaze.csv --mark -o replay.y4m\n"
               "  ffmpeg -v error -i in.mp4 -f yuv4mpegpipe -pix_fmt yuv420p - | " PROGRAM
               " video --gaze gaze.csv |\n"
               "    ffmpeg -v error -i - -i in.mp4 -map 0:v -map '1:a?' -c:a copy out.mp4\n",
    .max_operands = 1,
    .run = run,
};
