#include "video/gaze_rows.h"

#include "base/error.h"
#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FIRST_CAPACITY = 1024, NAME_BYTES = 256 };
static const double MIN_CONFIDENCE = 0.6;
static const double MAX_EXACT_TIME = 0x1p53;

/* A failure is sticky, so that a row is read as plain steps. */
typedef struct {
    Table *table;
    GazeRows *rows;
    SideeyeStatus status;
    SideeyeError *error;
    bool has_time;
    char decimal_mark; /* zero until one is seen */
    char recording[NAME_BYTES];
} Parser;

static bool has_column(const Parser *parser, Column column) {
    return parser->rows->columns.places[column] != NO_COLUMN;
}

static const char *cell(const Parser *parser, Column column) {
    return has_column(parser, column) ? parser->table->cells[parser->rows->columns.places[column]] : "";
}

static void refuse_cell(Parser *parser, Column column, const char *cause) {
    if (!parser->status)
        parser->status =
            error_set(parser->error, SIDEEYE_ERROR_FORMAT, "line %ld: %s '%.80s' %s", parser->table->line,
                      parser->rows->columns.tracker->headings[column], cell(parser, column), cause);
}

static bool is_missing(const char *text) {
    static const char *const WORDS[] = {"", ".", "nan", "-nan", "na", "n/a", "#n/a", "none", "null"};
    for (int i = 0; i < COUNT_OF(WORDS); i++)
        if (strcasecmp(text, WORDS[i]) == 0)
            return true;
    return false;
}

/* False if the cell holds none. */
static bool take_number(Parser *parser, Column column, Number *number) {
    const char *text = cell(parser, column);
    if (!number_parse(text, number)) {
        if (!is_missing(text))
            refuse_cell(parser, column, "is not a number");
        return false;
    }
    const char *mark = strpbrk(text, ".,");
    if (mark && parser->decimal_mark && *mark != parser->decimal_mark)
        refuse_cell(parser, column,
                    "is ambiguous: the numbers have both points and commas, so one may mark thousands");
    if (mark)
        parser->decimal_mark = *mark;
    return true;
}

static double take_value(Parser *parser, Column column) {
    Number number;
    return take_number(parser, column, &number) ? number_difference(number, (Number){0}) : NAN;
}

/* Both are NaN if either is. */
static GazePoint take_pair(Parser *parser, Column x) {
    GazePoint pair;
    pair.x = take_value(parser, x);
    pair.y = take_value(parser, x + 1);
    return isnan(pair.x) || isnan(pair.y) ? (GazePoint){NAN, NAN} : pair;
}

static double take_time(Parser *parser) {
    GazeRows *rows = parser->rows;
    Number time;
    if (!take_number(parser, COLUMN_TIME, &time))
        return NAN;
    if (fabs(time.rest) > MAX_EXACT_TIME)
        refuse_cell(parser, COLUMN_TIME,
                    "has lost digits, as in a spreadsheet: use the tracker's own export");
    if (!parser->has_time)
        rows->first_time = time;
    parser->has_time = true;
    double since_first = number_difference(time, rows->first_time);
    if (since_first >= rows->last.time)
        rows->last = (GazeRow){.time = since_first, .line = parser->table->line};
    return since_first;
}

/* Tobii's own shares stop at the edge of the stimulus, so they are worked out from the pixels if possible. */
static GazePoint take_shares(Parser *parser, GazePoint pixels) {
    GazePoint corner = take_pair(parser, COLUMN_MEDIA_X);
    GazePoint size = take_pair(parser, COLUMN_MEDIA_WIDTH);
    if (!isnan(pixels.x) && !isnan(corner.x) && size.x >= 1 && size.y >= 1)
        return (GazePoint){(pixels.x - corner.x) / size.x, (pixels.y - corner.y) / size.y};
    GazePoint shares = take_pair(parser, COLUMN_SHARE_X);
    if (parser->rows->columns.tracker->y_rises)
        shares.y = 1 - shares.y;
    return shares;
}

static bool sees_the_eye(Parser *parser) {
    double confidence = has_column(parser, COLUMN_CONFIDENCE) ? take_value(parser, COLUMN_CONFIDENCE) : 1;
    return confidence >= MIN_CONFIDENCE && is_missing(cell(parser, COLUMN_BLINK)) &&
           strcasecmp(cell(parser, COLUMN_MOVEMENT), "EyesNotFound") != 0;
}

static void check_recording(Parser *parser) {
    const char *name = cell(parser, COLUMN_RECORDING);
    if (!*parser->recording)
        snprintf(parser->recording, sizeof parser->recording, "%s", name);
    else if (*name && strncmp(name, parser->recording, sizeof parser->recording - 1) != 0)
        refuse_cell(parser, COLUMN_RECORDING, "starts a second recording: export one to a file");
}

static SideeyeStatus append(GazeRows *rows, GazeRow row, SideeyeError *error) {
    if (rows->count == GAZE_MAX_SAMPLES)
        return error_set(error, SIDEEYE_ERROR_LIMIT, "line %ld: more than the limit of %d samples", row.line,
                         GAZE_MAX_SAMPLES);
    if (rows->count == rows->capacity) {
        rows->capacity = rows->capacity ? 2 * rows->capacity : FIRST_CAPACITY;
        GazeRow *grown = realloc(rows->rows, rows->capacity * sizeof *grown);
        if (!grown)
            return error_out_of_memory(error);
        rows->rows = grown;
    }
    rows->rows[rows->count++] = row;
    rows->has_pixels |= !isnan(row.pixels.x);
    rows->has_shares |= !isnan(row.shares.x);
    return SIDEEYE_OK;
}

static void take_row(Parser *parser) {
    GazeRows *rows = parser->rows;
    check_recording(parser);
    if (has_column(parser, COLUMN_SENSOR) && strcasecmp(cell(parser, COLUMN_SENSOR), "Eye Tracker") != 0)
        return;
    GazeRow row = {.line = parser->table->line, .time = take_time(parser)};
    row.pixels = take_pair(parser, COLUMN_X);
    row.shares = take_shares(parser, row.pixels);
    GazePoint screen = take_pair(parser, COLUMN_SCREEN_WIDTH);
    if (screen.x >= 1 && screen.y >= 1)
        rows->screen = screen;
    if (!sees_the_eye(parser) || (isnan(row.pixels.x) && isnan(row.shares.x)))
        rows->lost++;
    else if (isnan(row.time))
        refuse_cell(parser, COLUMN_TIME, "is missing, though the row has a position");
    else if (!parser->status)
        parser->status = append(rows, row, parser->error);
}

static SideeyeStatus take_line(Parser *parser) {
    Table *table = parser->table;
    const GazeColumns *columns = &parser->rows->columns;
    if (table->text[0] == '#')
        return SIDEEYE_OK;
    SideeyeStatus status = table_split(table, columns->delimiter, parser->error);
    int filled = status ? 0 : table_filled_cells(table);
    if (!filled)
        return status;
    if (filled > columns->width || table->cell_count < columns->width)
        return error_set(parser->error, SIDEEYE_ERROR_FORMAT, "line %ld: %d cells, where the header has %d%s",
                         table->line, table->cell_count, columns->width,
                         filled > columns->width && columns->delimiter == ','
                             ? "; decimal commas need tabs or semicolons between the cells"
                             : "");
    take_row(parser);
    return parser->status;
}

SideeyeStatus gaze_read_rows(FILE *file, GazeRows *rows, SideeyeError *error) {
    *rows = (GazeRows){0};
    Parser parser = {.table = table_open(file), .rows = rows, .error = error};
    if (!parser.table)
        return error_out_of_memory(error);
    SideeyeStatus status = gaze_find_columns(parser.table, &rows->columns, error);
    while (!status) {
        status = table_next_line(parser.table, error);
        if (!status)
            status = take_line(&parser);
    }
    table_close(parser.table);
    return status == SIDEEYE_STOPPED ? SIDEEYE_OK : status;
}
