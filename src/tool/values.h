/* The kinds of value that options take, each with the type of its target. */
#ifndef SIDEEYE_TOOL_VALUES_H
#define SIDEEYE_TOOL_VALUES_H

#include "tool/options.h"

enum { MAX_DEVICES = 64 };

typedef enum { UNIT_PX, UNIT_PERCENT, UNIT_DEGREES } Unit;

typedef struct {
    double value;
    Unit unit;
} Coordinate;

typedef struct {
    Coordinate x, y;
} Position;

typedef struct {
    int width, height;
} Size;

typedef struct {
    int left, top, width, height;
} Viewport;

typedef struct {
    int index, count;
} Shard;

/* With a count of zero, the default device, or all of them. */
typedef struct {
    int numbers[MAX_DEVICES];
    int count;
    bool is_all;
} DeviceChoice;

extern const ValueType flag_value;            /* bool */
extern const ValueType text_value;            /* const char *, not empty */
extern const ValueType choice_value;          /* int or an enumeration: the word's place in value_name */
extern const ValueType integer_value;         /* int */
extern const ValueType number_value;          /* double */
extern const ValueType optional_number_value; /* double, with no default to show */
extern const ValueType seed_value;            /* uint64_t */
extern const ValueType position_value;        /* Position, in pixels or percentages */
extern const ValueType fixation_value;        /* Position, in degrees too */
extern const ValueType fovea_value;           /* SideeyeSetup */
extern const ValueType viewport_value;        /* Viewport */
extern const ValueType background_value;      /* int32_t, as in SideeyeDecoding */
extern const ValueType size_value;            /* Size */
extern const ValueType shard_value;           /* Shard */
extern const ValueType devices_value;         /* DeviceChoice */

/* A list of numbers in the option's range. Returns how many, or zero for anything else. */
int parse_numbers(const Option *option, const char *text, char separator, double *values, int capacity);

/* Not for degrees. */
double coordinate_px(Coordinate coordinate, int side_px);

#endif
