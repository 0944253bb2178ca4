/* The findings, flattened for a spreadsheet. */
#include "base/numbers.h"
#include "design/findings.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

typedef enum { FINDINGS, DESIGN, REGION, VERDICT, LEVELS } Level;

typedef struct {
    const char *heading;
    Level level;
    const char *key, *inner_key;
} Column;

static const Column COLUMNS[] = {
    {"design", DESIGN, "letter", NULL},
    {"name", DESIGN, "name", NULL},
    {"region", REGION, "name", NULL},
    {"eccentricity_degrees", REGION, "eccentricity_degrees", NULL},
    {"shape_mean", REGION, "shape", "mean"},
    {"shape_low", REGION, "shape", "low"},
    {"shape_high", REGION, "shape", "high"},
    {"shape_best", VERDICT, "shape", NULL},
    {"colour_mean", REGION, "colour", "mean"},
    {"colour_low", REGION, "colour", "low"},
    {"colour_high", REGION, "colour", "high"},
    {"colour_best", VERDICT, "colour", NULL},
    {"contrast", REGION, "contrast", NULL},
    {"kept_share", REGION, "map", "kept_share"},
    {"x", REGION, "x", NULL},
    {"y", REGION, "y", NULL},
    {"width", REGION, "width", NULL},
    {"height", REGION, "height", NULL},
    {"fixation_x", DESIGN, "fixation_x", NULL},
    {"fixation_y", DESIGN, "fixation_y", NULL},
    {"model", FINDINGS, "model", NULL},
    {"first_seed", FINDINGS, "first_seed", NULL},
    {"seeds", FINDINGS, "seeds", NULL},
    {"setup", DESIGN, "setup", NULL},
    {"caveat", FINDINGS, "caveat", NULL},
};
enum { COLUMN_COUNT = COUNT_OF(COLUMNS) };

/* An apostrophe keeps a spreadsheet from running a name as a formula. */
static void write_cell(const json_t *value, FILE *stream) {
    const char *text = json_string_value(value);
    if (text) {
        json_t *cell = json_sprintf("%s%s", strspn(text, "=+-@") ? "'" : "", text);
        csv_fwrite(stream, json_string_value(cell), json_string_length(cell));
        json_decref(cell);
    } else if (json_is_number(value)) {
        fprintf(stream, "%.10g", json_number_value(value));
    }
}

static void write_row(json_t *const levels[LEVELS], FILE *stream) {
    for (const Column *column = COLUMNS; column < COLUMNS + COLUMN_COUNT; column++) {
        json_t *value = json_object_get(levels[column->level], column->key);
        write_cell(column->inner_key ? json_object_get(value, column->inner_key) : value, stream);
        fputc(column + 1 < COLUMNS + COLUMN_COUNT ? ',' : '\n', stream);
    }
}

static json_t *verdict_on(json_t *findings, json_t *region) {
    size_t i = 0;
    json_t *verdict = NULL;
    json_array_foreach(json_object_get(findings, "verdicts"), i, verdict) {
        if (json_equal(json_object_get(verdict, "region"), json_object_get(region, "name")))
            return verdict;
    }
    return NULL;
}

char *findings_csv(json_t *findings) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    for (int i = 0; i < COLUMN_COUNT; i++)
        fprintf(stream, "%s%c", COLUMNS[i].heading, i + 1 < COLUMN_COUNT ? ',' : '\n');
    size_t d = 0;
    json_t *design = NULL;
    json_array_foreach(json_object_get(findings, "designs"), d, design) {
        size_t r = 0;
        json_t *region = NULL;
        json_array_foreach(json_object_get(design, "regions"), r, region) {
            write_row((json_t *[]){findings, design, region, verdict_on(findings, region)}, stream);
        }
    }
    if (fclose(stream) == 0)
        return text;
    free(text);
    return NULL;
}
