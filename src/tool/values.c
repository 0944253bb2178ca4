#include "tool/values.h"
#include "base/numbers.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool in_range(const Option *option, double value) {
    return value >= option->low && value <= option->high; // false for NaN
}

/* Each of these reads one thing and moves `*text` past it. */
static bool take_letter(const char **text, char letter) {
    bool found = **text == letter;
    *text += found;
    return found;
}

static bool take_word(const char **text, const char *word) {
    bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

static bool take_number(const Option *option, const char **text, double *value) {
    const char *start = *text;
    char *end = NULL;
    *value = strtod(start, &end);
    *text = end;
    return end != start && in_range(option, *value);
}

static bool take_integer(const Option *option, const char **text, int *value) {
    const char *start = *text;
    char *end = NULL;
    long wide = strtol(start, &end, 10);
    *text = end;
    *value = (int)wide;
    return end != start && in_range(option, (double)wide);
}

int parse_numbers(const Option *option, const char *text, char separator, double *values, int capacity) {
    int count = 0;
    do {
        if (count == capacity || !take_number(option, &text, &values[count++]))
            return 0;
    } while (take_letter(&text, separator));
    return *text ? 0 : count;
}

static bool parse_flag(const Option *option, const char *text) {
    (void)text;
    *(bool *)option->target = true;
    return true;
}

static bool parse_text(const Option *option, const char *text) {
    *(const char **)option->target = text;
    return *text;
}

static bool parse_choice(const Option *option, const char *text) {
    int place = 0;
    for (Word word = {0}; option_next_word(option, &word); place++)
        if (strlen(text) == word.length && strncmp(word.text, text, word.length) == 0) {
            *(int *)option->target = place;
            return true;
        }
    return false;
}

static bool parse_integer(const Option *option, const char *text) {
    return take_integer(option, &text, option->target) && !*text;
}

static bool parse_number(const Option *option, const char *text) {
    return take_number(option, &text, option->target) && !*text;
}

static bool parse_seed(const Option *option, const char *text) {
    char *end = NULL;
    errno = 0;
    *(uint64_t *)option->target = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && !errno;
}

static bool take_coordinate(const Option *option, const char **text, Coordinate *coordinate) {
    bool found = take_number(option, text, &coordinate->value);
    coordinate->unit = UNIT_PX;
    if (take_letter(text, '%'))
        coordinate->unit = UNIT_PERCENT;
    else if (take_word(text, "deg"))
        coordinate->unit = UNIT_DEGREES;
    return found;
}

static bool parse_fixation(const Option *option, const char *text) {
    Position *position = option->target;
    return take_coordinate(option, &text, &position->x) && take_letter(&text, ',') &&
           take_coordinate(option, &text, &position->y) && !*text;
}

static bool parse_position(const Option *option, const char *text) {
    const Position *position = option->target;
    return parse_fixation(option, text) && position->x.unit != UNIT_DEGREES &&
           position->y.unit != UNIT_DEGREES;
}

static bool parse_fovea(const Option *option, const char *text) {
    SideeyeSetup *setup = option->target;
    bool found = take_number(option, &text, &setup->fovea);
    setup->fovea_unit = take_word(&text, "deg") ? SIDEEYE_FOVEA_DEGREES : SIDEEYE_FOVEA_PIXELS;
    return found && !*text;
}

static bool parse_viewport(const Option *option, const char *text) {
    Viewport *viewport = option->target;
    *viewport = (Viewport){0};
    if (!take_integer(option, &text, &viewport->width) || !take_letter(&text, 'x') ||
        !take_integer(option, &text, &viewport->height) || !viewport->width || !viewport->height)
        return false;
    return !*text || (take_letter(&text, '+') && take_integer(option, &text, &viewport->left) &&
                      take_letter(&text, '+') && take_integer(option, &text, &viewport->top) && !*text);
}

static bool parse_background(const Option *option, const char *text) {
    static const struct {
        const char *name;
        int32_t colour;
    } named[] = {{"auto", SIDEEYE_AUTO_BACKGROUND}, {"white", 0xffffff}, {"black", 0}};
    for (int i = 0; i < COUNT_OF(named); i++)
        if (strcmp(text, named[i].name) == 0) {
            *(int32_t *)option->target = named[i].colour;
            return true;
        }
    take_letter(&text, '#');
    *(int32_t *)option->target = (int32_t)strtol(text, NULL, 16);
    return strlen(text) == strlen("RRGGBB") && !text[strspn(text, "0123456789abcdefABCDEF")];
}

static bool parse_size(const Option *option, const char *text) {
    Size *size = option->target;
    return take_integer(option, &text, &size->width) && take_letter(&text, 'x') &&
           take_integer(option, &text, &size->height) && !*text;
}

static bool parse_shard(const Option *option, const char *text) {
    Shard *shard = option->target;
    return take_integer(option, &text, &shard->index) && take_letter(&text, '/') &&
           take_integer(option, &text, &shard->count) && !*text && shard->index < shard->count;
}

static bool parse_devices(const Option *option, const char *text) {
    DeviceChoice *choice = option->target;
    *choice = (DeviceChoice){.is_all = strcmp(text, "all") == 0};
    if (choice->is_all)
        return true;
    bool is_named[MAX_DEVICES] = {false};
    do {
        int number = 0;
        if (!take_integer(option, &text, &number) || is_named[number])
            return false;
        is_named[number] = true;
        choice->numbers[choice->count++] = number;
    } while (take_letter(&text, ','));
    return !*text;
}

static void print_text(const Option *option) {
    const char *text = *(const char **)option->target;
    if (text)
        printf(" (default %s)", text);
}

/* A default out of range stands for "not given", which the option's help explains. */
static void print_integer(const Option *option) {
    int value = *(int *)option->target;
    if (in_range(option, value))
        printf(" (default %d)", value);
}

static void print_number(const Option *option) {
    printf(" (default %g)", *(double *)option->target);
}

static void print_seed(const Option *option) {
    printf(" (default %" PRIu64 ")", *(uint64_t *)option->target);
}

static void print_position(const Option *option) {
    static const char *const suffixes[] = {[UNIT_PX] = "", [UNIT_PERCENT] = "%", [UNIT_DEGREES] = "deg"};
    const Position *at = option->target;
    printf(" (default %g%s,%g%s)", at->x.value, suffixes[at->x.unit], at->y.value, suffixes[at->y.unit]);
}

const ValueType flag_value = {parse_flag, NULL, NULL};
const ValueType text_value = {parse_text, print_text, "a name"};
const ValueType choice_value = {parse_choice, NULL, NULL};
const ValueType integer_value = {parse_integer, print_integer, "a whole number"};
const ValueType number_value = {parse_number, print_number, "a number"};
const ValueType optional_number_value = {parse_number, NULL, "a number"};
const ValueType seed_value = {parse_seed, print_seed, "a whole number from 0 to 2^64 - 1"};
const ValueType position_value = {parse_position, print_position,
                                  "X,Y as in 300,200 or 25%,50%, with numbers"};
const ValueType fixation_value = {parse_fixation, print_position,
                                  "X,Y as in 300,200 or 25%,50% or -5deg,0deg, with numbers"};
const ValueType fovea_value = {parse_fovea, NULL, "a number of pixels, or degrees as in 2deg,"};
const ValueType viewport_value = {parse_viewport, NULL,
                                  "WxH or WxH+X+Y as in 1440x900+0+2000, not empty, with numbers"};
const ValueType background_value = {parse_background, NULL, "auto, white, black or RRGGBB as in 1e1e2e"};
const ValueType size_value = {parse_size, NULL, "WxH as in 512x512, with numbers"};
const ValueType shard_value = {parse_shard, NULL, "I/N as in 0/8, where I is less than N, with numbers"};
const ValueType devices_value = {parse_devices, NULL, "all, or different whole numbers as in 0,2, each"};

double coordinate_px(Coordinate coordinate, int side_px) {
    return coordinate.unit == UNIT_PERCENT ? coordinate.value * side_px / 100 : coordinate.value;
}
