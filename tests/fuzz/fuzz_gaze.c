/* A line of gaze options, then an eye tracker's file. */
#include "cli/commands.h"
#include "cli/video/gaze.h"
#include "support.h"

#include <math.h>

enum { WIDTH_PX = 640, HEIGHT_PX = 480 };

static void check_gaze(const Gaze *gaze) {
    REQUIRE(gaze->count > 0 && gaze->outside <= gaze->count && isfinite(gaze->end_seconds));
    for (const GazeSample *sample = gaze->samples; sample < gaze->samples + gaze->count; sample++) {
        REQUIRE(fabs(sample->seconds) <= GAZE_MAX_SECONDS && sample->seconds <= gaze->end_seconds);
        REQUIRE(sample == gaze->samples || sample[-1].seconds <= sample->seconds);
        GazePoint point = gaze_at(gaze, sample->seconds);
        REQUIRE(fabs(point.x) <= SIDEEYE_MAX_COORDINATE && fabs(point.y) <= SIDEEYE_MAX_COORDINATE);
    }
}

void fuzz(Bytes input) {
    char *words[MAX_WORDS + 1];
    take_words(&input, words);
    GazeChoice choice;
    GazeOptions options = gaze_options(&choice);
    Operands operands;
    if (!options_parse(&video_command, (const Option *[]){options.table, NULL}, words, &operands))
        return;
    choice.path = path_holding(input);
    Gaze gaze;
    if (gaze_load(&choice, WIDTH_PX, HEIGHT_PX, &gaze))
        return;
    check_gaze(&gaze);
    gaze_free(&gaze);
}
