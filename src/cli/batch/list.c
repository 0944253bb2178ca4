#include "cli/batch/list.h"

#include "base/error.h"
#include "tool/memory.h"
#include "tool/paths.h"
#include "tool/table.h"
#include "tool/viewing.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_HEADER_LINE = 20, NO_COLUMN = -1, MAX_SPELLINGS = 7, THOUSANDS_DIGITS = 3 };
static const char DIGITS[] = "0123456789";
static const char NUMBER_LETTERS[] = "0123456789+-.eE";

typedef enum { PICTURE, X, Y, FIXATION, SEED, OUTPUT, COLUMNS } Column;

static const char *const HEADINGS[COLUMNS][MAX_SPELLINGS] = {
    [PICTURE] = {"picture", "image", "file", "filename", "path", "input"},
    [X] = {"x", "fixation x", "fixation_x"},
    [Y] = {"y", "fixation y", "fixation_y"},
    [FIXATION] = {"fixation", "at"},
    [SEED] = {"seed"},
    [OUTPUT] = {"output"},
};

typedef struct {
    Table *table;
    char delimiter;
    int width; /* the header's cells */
    int places[COLUMNS];
} Reader;

/* COLUMNS for a heading that means nothing here. */
static Column column_headed(const char *heading) {
    for (Column column = 0; column < COLUMNS; column++)
        for (const char *const *spelling = HEADINGS[column]; *spelling; spelling++)
            if (strcasecmp(heading, *spelling) == 0)
                return column;
    return COLUMNS;
}

/* Splits the line, and keeps the delimiter that shows a column of pictures. */
static bool is_header(Reader *reader) {
    Table *table = reader->table;
    SideeyeError ignored; // a title need not be a proper row
    for (const char *delimiter = "\t;,"; *delimiter; delimiter++) {
        reader->delimiter = *delimiter;
        int count = table_split(table, *delimiter, &ignored) ? 0 : table->cell_count;
        for (int cell = 0; cell < count; cell++)
            if (column_headed(table->cells[cell]) == PICTURE)
                return true;
    }
    return false;
}

static SideeyeStatus find_header(Reader *reader, SideeyeError *error) {
    SideeyeStatus status = SIDEEYE_OK;
    while (!status && reader->table->line < MAX_HEADER_LINE) {
        status = table_next_line(reader->table, error);
        if (!status && is_header(reader))
            return SIDEEYE_OK;
    }
    if (status && status != SIDEEYE_STOPPED)
        return status;
    return error_set(error, SIDEEYE_ERROR_FORMAT,
                     "none of lines 1 to %d is a header, such as picture,x,y,seed", MAX_HEADER_LINE);
}

static SideeyeStatus place_columns(Reader *reader, SideeyeError *error) {
    const Table *table = reader->table;
    int *places = reader->places;
    for (Column column = 0; column < COLUMNS; column++)
        places[column] = NO_COLUMN;
    reader->width = table->cell_count;
    for (int cell = 0; cell < reader->width; cell++) {
        Column column = column_headed(table->cells[cell]);
        if (column == COLUMNS)
            continue;
        if (places[column] != NO_COLUMN)
            return error_set(error, SIDEEYE_ERROR_FORMAT, "line %ld: the columns '%s' and '%s' mean the same",
                             table->line, table->cells[places[column]], table->cells[cell]);
        places[column] = cell;
    }
    bool has_x = places[X] != NO_COLUMN;
    if (has_x != (places[Y] != NO_COLUMN) || (has_x && places[FIXATION] != NO_COLUMN))
        return error_set(error, SIDEEYE_ERROR_FORMAT,
                         "line %ld: give the fixation as the two columns x and y, or as one column fixation",
                         table->line);
    return SIDEEYE_OK;
}

/* Lists carry notes of their own, but a misspelt heading must not go unnoticed. */
static void report_other_columns(const Table *table, const char *path) {
    char *others = NULL;
    for (int cell = 0; cell < table->cell_count; cell++)
        if (*table->cells[cell] && column_headed(table->cells[cell]) == COLUMNS) {
            char *longer =
                text_format("%.999s%s'%s'", others ? others : "", others ? ", " : "", table->cells[cell]);
            free(others);
            others = longer;
        }
    if (others)
        report("%s: not using %s", path, others);
    free(others);
}

static const char *cell_of(const Reader *reader, Column column) {
    int place = reader->places[column];
    return place != NO_COLUMN && place < reader->table->cell_count ? reader->table->cells[place] : "";
}

/* Where commas part the cells, "1,200" may as well be a thousand and more. */
static bool may_part_thousands(const Reader *reader, const char *cell) {
    const char *comma = strchr(cell, ',');
    return reader->delimiter == ',' && comma && strspn(comma + 1, DIGITS) == THOUSANDS_DIGITS;
}

/* As --at spells it: with a decimal point, and no space before the unit. The caller frees the text. */
static char *plain_coordinate(const char *cell) {
    static const char NO_BREAK_SPACE[] = "\xC2\xA0";
    char *plain = text_format("%s", cell);
    char *comma = strchr(plain, ',');
    if (comma)
        *comma = '.';
    char *unit = plain + strspn(plain, NUMBER_LETTERS);
    const char *spaces_end = unit + strspn(unit, " ");
    if (strncmp(spaces_end, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0)
        spaces_end += strlen(NO_BREAK_SPACE);
    if (!strspn(spaces_end, NUMBER_LETTERS))
        memmove(unit, spaces_end, strlen(spaces_end) + 1);
    return plain;
}

static char *fixation_text(const Reader *reader) {
    if (!*cell_of(reader, X) && !*cell_of(reader, Y))
        return text_format("%s", cell_of(reader, FIXATION));
    char *x = plain_coordinate(cell_of(reader, X));
    char *y = plain_coordinate(cell_of(reader, Y));
    char *text = text_format("%s,%s", x, y);
    free(x);
    free(y);
    return text;
}

/* A column with gaps comes from pandas as 3.0. */
static char *seed_text(const Reader *reader) {
    char *text = text_format("%s", cell_of(reader, SEED));
    char *end = text + strspn(text, DIGITS);
    if (end > text && (strcmp(end, ".0") == 0 || strcmp(end, ",0") == 0))
        *end = '\0';
    return text;
}

/* Takes over `text`, and reads it as the option's value unless it is empty. */
static SideeyeStatus parse_as(const Option *option, const char *what, char *text, long line, bool *is_given,
                              SideeyeError *error) {
    *is_given = *text;
    SideeyeStatus status = SIDEEYE_OK;
    if (*is_given && !option->type->parse(option, text))
        status =
            error_set(error, SIDEEYE_ERROR_FORMAT, "line %ld: the %s is '%.80s': expected %s%s", line, what,
                      text, option->type->expected, option->high > 0 ? " of at most a million" : "");
    free(text);
    return status;
}

static SideeyeStatus read_override(const Reader *reader, Override *override, SideeyeError *error) {
    long line = reader->table->line;
    for (Column column = X; column <= Y; column++)
        if (may_part_thousands(reader, cell_of(reader, column)))
            return error_set(error, SIDEEYE_ERROR_FORMAT,
                             "line %ld: the comma in '%.80s' may part thousands or decimals", line,
                             cell_of(reader, column));
    Viewing viewing;
    ViewingOptions options = viewing_options(&viewing);
    if (parse_as(options.at, "fixation", fixation_text(reader), line, &override->has_fixation, error) ||
        parse_as(options.seed, "seed", seed_text(reader), line, &override->has_seed, error))
        return error->status;
    override->at = viewing.at;
    override->seed = viewing.seed;
    return SIDEEYE_OK;
}

/* NULL for an empty cell. A list made on Windows has backslashes. */
static char *path_in(const char *cell) {
    if (!*cell)
        return NULL;
    char *path = text_format("%s", cell);
    for (char *slash = strchr(path, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    return path;
}

static SideeyeStatus add_row(const Reader *reader, List *list, SideeyeError *error) {
    Row row = {.line = reader->table->line};
    int filled = table_filled_cells(reader->table);
    if (!filled)
        return SIDEEYE_OK;
    if (filled > reader->width)
        return error_set(error, SIDEEYE_ERROR_FORMAT,
                         "line %ld: %d cells under a header of %d; put quotes around a cell that holds '%c'",
                         row.line, filled, reader->width, reader->delimiter);
    if (!*cell_of(reader, PICTURE))
        return error_set(error, SIDEEYE_ERROR_FORMAT, "line %ld: no picture is named", row.line);
    if (read_override(reader, &row.override, error))
        return error->status;
    row.picture = path_in(cell_of(reader, PICTURE));
    row.output = path_in(cell_of(reader, OUTPUT));
    list->rows = make_room(list->rows, list->count, sizeof *list->rows);
    list->rows[list->count++] = row;
    return SIDEEYE_OK;
}

static SideeyeStatus read_rows(Table *table, List *list, SideeyeError *error) {
    Reader reader = {.table = table};
    if (find_header(&reader, error) || place_columns(&reader, error))
        return error->status;
    report_other_columns(table, list->path);
    SideeyeStatus status = table_next_line(table, error);
    for (; !status; status = table_next_line(table, error))
        if (table_split(table, reader.delimiter, error) || add_row(&reader, list, error))
            return error->status;
    if (status != SIDEEYE_STOPPED)
        return status;
    return list->count ? SIDEEYE_OK : error_set(error, SIDEEYE_ERROR_FORMAT, "no pictures follow the header");
}

Exit list_read(const char *path, List *list) {
    *list = (List){.path = path};
    FILE *file = fopen(path, "rb");
    if (!file)
        return report_errno(path);
    Table *table = table_open(file);
    SideeyeError error = {SIDEEYE_ERROR_MEMORY, "out of memory"};
    bool failed = !table || read_rows(table, list, &error);
    table_close(table);
    fclose(file);
    return failed ? report_exit(EXIT_FAILED, "%s: %s", path, error.message) : EXIT_DONE;
}

void list_free(List *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->rows[i].picture);
        free(list->rows[i].output);
    }
    free(list->rows);
    *list = (List){0};
}

char *list_locate(const List *list, const Row *row) {
    int folder_length = *row->picture == '/' ? 0 : (int)(path_name(list->path) - list->path);
    return text_format("%.*s%s", folder_length, list->path, row->picture);
}
