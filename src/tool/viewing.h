/* The options that say how a picture is read and seen, for every subcommand that foveates:
 *
 *     Viewing viewing;
 *     ViewingOptions groups = viewing_options(&viewing);
 *     options_parse(&command, (const Option *[]){own, groups.at, groups.seed, groups.setup, NULL}, ...);
 *     viewing_check(&command, &viewing);
 */
#ifndef SIDEEYE_TOOL_VIEWING_H
#define SIDEEYE_TOOL_VIEWING_H

#include "tool/values.h"

typedef struct {
    Position at;
    uint64_t seed;
    double uniform_px;
    SideeyeSetup setup; /* a density of zero is each file's own */
    int32_t background;
    Viewport viewport; /* a width of zero is the whole picture */
} Viewing;

/* Tables for options_parse. A subcommand takes those that it needs. */
typedef struct {
    Option at[2], seed[2];
    Option setup[8]; /* --fovea, --screen, --screen-width, --distance, --fov, --ppd, --density */
    Option background[2], viewport[2];
} ViewingOptions;

/* Sets `viewing` to the defaults, and returns the options that change it. */
ViewingOptions viewing_options(Viewing *viewing);

/* After parsing: reports options that contradict each other. */
Exit viewing_check(const Command *command, const Viewing *viewing);

/* A position in any unit, as the fixation of a view of a picture of this size. */
void view_fixate(SideeyeView *view, Position at, int width, int height);

#endif
