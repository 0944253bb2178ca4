#include "design/request.h"

#include <math.h>
#include <string.h>

/* With fewer, the ranges of two equal designs often fail to overlap. */
enum { MIN_SEEDS = 3, DEFAULT_SEEDS = 5, BOX_NUMBERS = 4 };

static const double MIN_LOGO_DEGREES = 0.5;
static const double MAX_LOGO_DEGREES = 10;
static const double MAX_ECCENTRICITY_DEGREES = 60;

/* Reads "B:", if it is there. */
static int take_design(const char **text) {
    char letter = **text;
    if (letter < 'A' || letter > 'Z' || (*text)[1] != ':')
        return EVERY_DESIGN;
    *text += 2;
    return letter - 'A';
}

static bool parse_fixation(const Option *option, const char *text) {
    Request *request = option->target;
    int design = take_design(&text);
    Option plain = *option;
    plain.target = design == EVERY_DESIGN ? &request->viewing.at : &request->own_at[design];
    if (design != EVERY_DESIGN)
        request->has_own_at[design] = true;
    return fixation_value.parse(&plain, text);
}

static bool parse_region(const Option *option, const char *text) {
    Request *request = option->target;
    Mark mark = {.design = take_design(&text)};
    const char *equals = strrchr(text, '=');
    double box[BOX_NUMBERS];
    if (!equals || equals == text || equals - text > MAX_REGION_NAME_BYTES ||
        parse_numbers(option, equals + 1, ',', box, BOX_NUMBERS) != BOX_NUMBERS ||
        request->mark_count == MAX_DESIGNS * SIDEEYE_MAX_REGIONS)
        return false;
    memcpy(mark.name, text, (size_t)(equals - text));
    mark.box =
        (SideeyeRegion){(int)lround(box[0]), (int)lround(box[1]), (int)lround(box[2]), (int)lround(box[3])};
    request->marks[request->mark_count++] = mark;
    return true;
}

static bool parse_map(const Option *option, const char *text) {
    *(Size *)option->target = (Size){0};
    return strcmp(text, "none") == 0 || size_value.parse(option, text);
}

static bool parse_eccentricities(const Option *option, const char *text) {
    Request *request = option->target;
    request->eccentricity_count =
        parse_numbers(option, text, ',', request->eccentricities, MAX_ECCENTRICITIES);
    for (int i = 1; i < request->eccentricity_count; i++)
        if (request->eccentricities[i] <= request->eccentricities[i - 1])
            return false;
    return request->eccentricity_count > 0;
}

static const ValueType design_fixation_value = {parse_fixation, NULL,
                                                "X,Y as in 300,200 or B:25%,50%, with numbers"};
static const ValueType region_value = {
    parse_region, NULL, "NAME=X,Y,W,H as in button=40,80,120,36, with a name of up to 80 bytes and numbers"};
static const ValueType map_value = {parse_map, NULL, "none, or columns and rows as in 12x12, with numbers"};
static const ValueType eccentricities_value = {parse_eccentricities, NULL,
                                               "a rising list as in 5,10,20, of up to 8 numbers"};

RequestOptions request_options(Request *request) {
    *request = (Request){.seeds = DEFAULT_SEEDS,
                         .map.width = MAP_NOT_GIVEN,
                         .logo_degrees = 3,
                         .eccentricities = {3, 6, 12, 20},
                         .eccentricity_count = 4};
    return (RequestOptions){
        .viewing = viewing_options(&request->viewing),
        .seeds = {{"seeds", "N", &integer_value, &request->seeds, "how many seeds, counting up from --seed",
                   .low = MIN_SEEDS, .high = SIDEEYE_MAX_SURVEY_SEEDS}},
        .designs =
            {
                {"at", "[B:]X,Y", &design_fixation_value, request,
                 "the fixation of every design, or of one (default 50%,50%)", .low = -SIDEEYE_MAX_COORDINATE,
                 .high = SIDEEYE_MAX_COORDINATE},
                {"region", "[B:]NAME=X,Y,W,H", &region_value, request,
                 "a box in pixels to measure, in every design or in one; repeatable",
                 .high = SIDEEYE_MAX_SIDE},
                {"map", "CxR|none", &map_value, &request->map,
                 "the fixations of each region's map (default 12x12 for a page)", .low = 1,
                 .high = SIDEEYE_MAX_GRID_SIDE},
            },
        .logos =
            {
                {"size", "DEGREES", &number_value, &request->logo_degrees, "of each logo's longer side",
                 .low = MIN_LOGO_DEGREES, .high = MAX_LOGO_DEGREES},
                {"eccentricities", "LIST", &eccentricities_value, request,
                 "degrees from the cross to the logo's centre (default 3,6,12,20)",
                 .high = MAX_ECCENTRICITY_DEGREES},
            },
    };
}
