#include "cli/video/gaze.h"

#include "tool/values.h"

#include <math.h>
#include <string.h>

static const double UNREMARKABLE_SECONDS = 1;

static bool parse_area(const Option *option, const char *text) {
    double edges[4] = {0};
    bool found = strchr(text, 'x') ? parse_numbers(option, text, 'x', edges + 2, 2) == 2
                                   : parse_numbers(option, text, ',', edges, 4) == 4;
    *(GazeArea *)option->target = (GazeArea){edges[0], edges[1], edges[2], edges[3]};
    return found && edges[0] != edges[2] && edges[1] != edges[3];
}

static bool parse_start(const Option *option, const char *text) {
    GazeSettings *settings = option->target;
    settings->has_start = true;
    return number_parse(text, &settings->start);
}

static const ValueType area_value = {parse_area, NULL,
                                     "WxH or LEFT,TOP,RIGHT,BOTTOM, not empty, with numbers"};
static const ValueType start_value = {parse_start, NULL, "a time as the file writes it"};

GazeOptions gaze_options(GazeChoice *choice) {
    *choice = (GazeChoice){0};
    GazeSettings *settings = &choice->settings;
    return (GazeOptions){{
        {"gaze", "FILE", &text_value, &choice->path,
         .help = "or follow time,x,y, or an export of Tobii Pro Lab, Pupil Neon or Core"},
        {"gaze-area", "WxH|L,T,R,B", &area_value, &settings->area,
         "the video's size or edges in the file's coordinates", .low = -SIDEEYE_MAX_COORDINATE,
         .high = SIDEEYE_MAX_COORDINATE},
        {"gaze-start", "TIME", &start_value, settings, .help = "the file's own timestamp at the first frame"},
        {"gaze-offset", "SECONDS", &number_value, &settings->offset_seconds,
         "how far into the recording the video starts", .low = -GAZE_MAX_SECONDS, .high = GAZE_MAX_SECONDS},
        {"gaze-unit", TIME_UNIT_WORDS, &choice_value, &settings->unit,
         .help = "of the file's times (default auto)"},
    }};
}

Exit gaze_check(const Command *command, const GazeChoice *choice) {
    const GazeSettings *settings = &choice->settings;
    bool describes_a_file = settings->area.left != settings->area.right || settings->has_start ||
                            settings->offset_seconds != 0 || settings->unit;
    if (describes_a_file && !choice->path)
        return usage_error(command,
                           "--gaze-area, --gaze-start, --gaze-offset and --gaze-unit need --gaze FILE");
    return EXIT_DONE;
}

Exit gaze_load(const GazeChoice *choice, int width, int height, Gaze *gaze) {
    FILE *file = fopen(choice->path, "rb");
    if (!file)
        return report_errno(choice->path);
    GazeSettings settings = choice->settings;
    settings.width = width;
    settings.height = height;
    SideeyeError error;
    SideeyeStatus status = gaze_read(file, &settings, gaze, &error);
    fclose(file);
    if (status)
        return report_exit(EXIT_FAILED, "%s: %s", choice->path, error.message);
    report("%s: %s, times in %s; %zu position%s from %.3f s to %.3f s, %zu off the picture; %zu lost to "
           "blinks or gaps",
           choice->path, gaze->tracker, gaze->unit, gaze->count, plural(gaze->count),
           gaze->samples[0].seconds, gaze->samples[gaze->count - 1].seconds, gaze->outside, gaze->lost);
    return EXIT_DONE;
}

void gaze_report_coverage(const Gaze *gaze, double video_seconds) {
    double covered = fmax(0, fmin(gaze->end_seconds, video_seconds) - fmax(gaze->samples[0].seconds, 0));
    bool misses_it = gaze->end_seconds < 0 || gaze->samples[0].seconds > video_seconds;
    if (misses_it || video_seconds - covered > UNREMARKABLE_SECONDS)
        report(
            "the gaze covers %.1f s of the video's %.1f s, and stands still for the rest (see --gaze-offset)",
            covered, video_seconds);
}
