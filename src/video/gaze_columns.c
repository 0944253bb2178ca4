#include "video/gaze_columns.h"

#include "base/error.h"
#include "base/numbers.h"

#include <ctype.h>
#include <string.h>

enum { WORD_BYTES = 64 };

static const Tracker TRACKERS[] = {
    {.name = "plain", .headings = {"time", "x", "y"}, .unit = TIME_S},
    {.name = "Tobii Pro Lab",
     .headings = {"Recording timestamp", "Gaze point X", "Gaze point Y", "Gaze point X", "Gaze point Y",
                  "Presented Media position X", "Presented Media position Y", "Presented Media width",
                  "Presented Media height", "Recording resolution width",
                  "Recording resolution height", [COLUMN_MOVEMENT] = "Eye movement type",
                  [COLUMN_SENSOR] = "Sensor", [COLUMN_RECORDING] = "Recording name"}},
    {.name = "Pupil Neon",
     .headings = {"timestamp", "gaze x", "gaze y", [COLUMN_CONFIDENCE] = "worn", [COLUMN_BLINK] = "blink id",
                  [COLUMN_RECORDING] = "recording id"},
     .unit = TIME_NS,
     .starts_at_first_row = true,
     .camera_width = 1600,
     .camera_height = 1200},
    {.name = "Pupil Core",
     .headings = {"gaze_timestamp", [COLUMN_SHARE_X] = "norm_pos_x", [COLUMN_SHARE_Y] = "norm_pos_y",
                  [COLUMN_CONFIDENCE] = "confidence"},
     .unit = TIME_S,
     .starts_at_first_row = true,
     .y_rises = true},
};

/* As in "Gaze point X [DACS px]": the name is gazepointx, and the unit dacspx. */
typedef struct {
    char name[WORD_BYTES], unit[WORD_BYTES];
} Heading;

/* Keeps letters, digits and all that is not ASCII, in lower case. */
static void squash(const char *text, size_t length, char word[WORD_BYTES]) {
    size_t kept = 0;
    for (size_t i = 0; i < length && kept < WORD_BYTES - 1; i++) {
        unsigned char letter = (unsigned char)text[i];
        if (isalnum(letter) || letter > 0x7F)
            word[kept++] = (char)tolower(letter);
    }
    word[kept] = '\0';
}

static Heading heading_of(const char *text) {
    Heading heading;
    size_t name_length = strcspn(text, "[(");
    squash(text, name_length, heading.name);
    squash(text + name_length, strlen(text + name_length), heading.unit);
    return heading;
}

/* `words` has a space on either side of each. */
static bool is_one_of(const char *word, const char *words) {
    char spaced[WORD_BYTES + 2];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return strstr(words, spaced);
}

static TimeUnit time_unit_named(const char *unit) {
    // Micro comes as the Greek letter, as its own sign, and as that sign in Latin-1.
    static const char *const SPELLINGS[] = {[TIME_S] = " s sec seconds ",
                                            [TIME_MS] = " ms milliseconds ",
                                            [TIME_US] = " us microseconds \xCE\xBCs \xC2\xB5s \xB5s ",
                                            [TIME_NS] = " ns nanoseconds "};
    for (TimeUnit known = TIME_S; known <= TIME_NS; known++)
        if (is_one_of(unit, SPELLINGS[known]))
            return known;
    return TIME_UNKNOWN;
}

/* Tobii gives one heading several times over, in pixels, millimetres and shares. */
static bool unit_suits(const Tracker *tracker, Column column, const char *unit) {
    if (column == COLUMN_TIME)
        return true;
    if ((column == COLUMN_SHARE_X || column == COLUMN_SHARE_Y) && tracker->headings[COLUMN_X])
        return strcmp(unit, "mcsnorm") == 0;
    return !*unit || is_one_of(unit, " px pixels dacspx mcspx ");
}

static bool has_pair(const GazeColumns *columns, Column x) {
    return columns->places[x] != NO_COLUMN && columns->places[x + 1] != NO_COLUMN;
}

/* Returns a heading that comes twice, or NULL. */
static const char *place_columns(const Table *table, GazeColumns *columns) {
    const char *repeated = NULL;
    Heading wanted[COLUMN_COUNT];
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        const char *heading = columns->tracker->headings[column];
        wanted[column] = heading_of(heading ? heading : "");
        columns->places[column] = NO_COLUMN;
    }
    for (int cell = 0; cell < table->cell_count; cell++) {
        Heading found = heading_of(table->cells[cell]);
        for (Column column = 0; column < COLUMN_COUNT && *found.name; column++)
            if (strcmp(found.name, wanted[column].name) == 0 &&
                unit_suits(columns->tracker, column, found.unit)) {
                repeated = columns->places[column] == NO_COLUMN ? repeated : table->cells[cell];
                columns->places[column] = cell;
            }
    }
    return repeated;
}

static SideeyeStatus read_time_unit(const Table *table, GazeColumns *columns, SideeyeError *error) {
    const char *text = table->cells[columns->places[COLUMN_TIME]];
    Heading heading = heading_of(text);
    columns->unit = time_unit_named(heading.unit);
    if (*heading.unit && !columns->unit)
        return error_set(error, SIDEEYE_ERROR_FORMAT, "line %ld: the unit of '%.80s' is not s, ms, us or ns",
                         table->line, text);
    return SIDEEYE_OK;
}

/* Sets `columns` if the cells are a header. If they have only its time, `near_miss` says so. */
static SideeyeStatus match_trackers(const Table *table, char delimiter, GazeColumns *columns,
                                    SideeyeError *near_miss, SideeyeError *error) {
    for (const Tracker *tracker = TRACKERS; tracker < TRACKERS + COUNT_OF(TRACKERS); tracker++) {
        GazeColumns found = {.tracker = tracker, .width = table_filled_cells(table), .delimiter = delimiter};
        const char *repeated = place_columns(table, &found);
        if (found.places[COLUMN_TIME] == NO_COLUMN)
            continue;
        if (!has_pair(&found, COLUMN_X) && !has_pair(&found, COLUMN_SHARE_X)) {
            Column x = tracker->headings[COLUMN_X] ? COLUMN_X : COLUMN_SHARE_X;
            error_set(near_miss, SIDEEYE_ERROR_FORMAT,
                      "line %ld: the header has '%s', but not both '%s' and '%s'%s", table->line,
                      tracker->headings[COLUMN_TIME], tracker->headings[x], tracker->headings[x + 1],
                      x == COLUMN_X ? " in pixels" : "");
            continue;
        }
        if (repeated)
            return error_set(error, SIDEEYE_ERROR_FORMAT, "line %ld: two columns are headed '%.80s'",
                             table->line, repeated);
        if (columns->tracker)
            return error_set(error, SIDEEYE_ERROR_FORMAT, "line %ld: the header fits two formats, %s and %s",
                             table->line, columns->tracker->name, tracker->name);
        *columns = found;
    }
    return columns->tracker ? read_time_unit(table, columns, error) : SIDEEYE_OK;
}

SideeyeStatus gaze_find_columns(Table *table, GazeColumns *columns, SideeyeError *error) {
    *columns = (GazeColumns){0};
    SideeyeError near_miss;
    error_set(
        &near_miss, SIDEEYE_ERROR_FORMAT,
        "none of lines 1 to %d is a header: expected time,x,y, or an export of Tobii Pro Lab, Pupil Neon or "
        "Pupil Core",
        MAX_HEADER_LINE);
    SideeyeStatus status = SIDEEYE_OK;
    while (!status && !columns->tracker && table->line < MAX_HEADER_LINE) {
        status = table_next_line(table, error);
        for (const char *delimiter = "\t;,"; *delimiter && !status && !columns->tracker; delimiter++)
            if (table_split(table, *delimiter, error) == SIDEEYE_OK) // a title need not be a proper row
                status = match_trackers(table, *delimiter, columns, &near_miss, error);
    }
    if (status == SIDEEYE_STOPPED || (!status && !columns->tracker)) {
        *error = near_miss;
        return error->status;
    }
    return status;
}
