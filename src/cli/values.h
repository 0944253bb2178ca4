/* The kinds of value that options take, each with the type of its target. */
#ifndef SIDEEYE_CLI_VALUES_H
#define SIDEEYE_CLI_VALUES_H

#include "cli/options.h"

typedef struct {
    double value;
    bool is_percentage;
} Coordinate;

typedef struct {
    Coordinate x, y;
} Position;

typedef struct {
    int width, height;
} Size;

extern const ValueType flag_value;     /* bool */
extern const ValueType text_value;     /* const char *, not empty */
extern const ValueType choice_value;   /* int or an enumeration: the word's place in value_name */
extern const ValueType integer_value;  /* int */
extern const ValueType number_value;   /* double */
extern const ValueType seed_value;     /* uint64_t */
extern const ValueType position_value; /* Position */
extern const ValueType size_value;     /* Size */

double coordinate_px(Coordinate coordinate, int side_px);

#endif
