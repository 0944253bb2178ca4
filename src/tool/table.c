#include "tool/table.h"

#include "base/error.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_NUMBER_BYTES = 128 };
static const int64_t MAX_BYTES = (int64_t)TABLE_MAX_GB << 30;
static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

Table *table_open(FILE *file) {
    Table *table = calloc(1, sizeof *table);
    if (!table)
        return NULL;
    table->file = file;
    csv_init(&table->parser, 0);
    struct stat info;
    if (fstat(fileno(file), &info) == 0 && info.st_size > MAX_BYTES)
        table->bytes_read = info.st_size; // so that the first line refuses it
    return table;
}

void table_close(Table *table) {
    if (table)
        csv_free(&table->parser);
    free(table);
}

/* Returns the letter that ended the line, which is still to be read if the line is too long. */
static int read_letters(Table *table) {
    table->length = 0;
    flockfile(table->file);
    int letter = getc_unlocked(table->file);
    for (; letter > 0 && letter != '\n' && letter != '\r' && table->length < TABLE_MAX_LINE_BYTES;
         letter = getc_unlocked(table->file))
        table->text[table->length++] = (char)letter;
    int next = letter == '\r' ? getc_unlocked(table->file) : '\n';
    if (next != '\n')
        ungetc(next, table->file);
    funlockfile(table->file);
    table->text[table->length] = '\0';
    table->bytes_read += (int64_t)table->length + 1;
    return letter == '\r' ? '\n' : letter;
}

SideeyeStatus table_next_line(Table *table, SideeyeError *error) {
    int end = read_letters(table);
    table->line++;
    if (ferror(table->file))
        return error_from_errno(error, NULL);
    if (table->bytes_read > MAX_BYTES)
        return error_set(error, SIDEEYE_ERROR_LIMIT, "larger than the limit of %d GB", TABLE_MAX_GB);
    if (end == '\0')
        return error_set(error, SIDEEYE_ERROR_FORMAT,
                         "line %ld: this is not plain text; save a workbook or UTF-16 text as CSV in UTF-8",
                         table->line);
    if (end != '\n' && end != EOF)
        return error_set(error, SIDEEYE_ERROR_LIMIT, "line %ld: longer than the limit of %d bytes",
                         table->line, TABLE_MAX_LINE_BYTES);
    size_t mark_bytes = strlen(BYTE_ORDER_MARK);
    if (table->line == 1 && strncmp(table->text, BYTE_ORDER_MARK, mark_bytes) == 0) {
        table->length -= mark_bytes;
        memmove(table->text, table->text + mark_bytes, table->length + 1);
    }
    return end == EOF && !table->length ? SIDEEYE_STOPPED : SIDEEYE_OK;
}

static void add_cell(void *text, size_t length, void *opaque) {
    Table *table = opaque;
    char *cell = table->cell_text + table->cell_bytes;
    if (length)
        memcpy(cell, text, length);
    cell[length] = '\0';
    table->cell_bytes += length + 1;
    if (table->cell_count < TABLE_MAX_CELLS)
        table->cells[table->cell_count] = cell;
    table->cell_count++;
}

SideeyeStatus table_split(Table *table, char delimiter, SideeyeError *error) {
    struct csv_parser *parser = &table->parser;
    table->cell_count = 0;
    table->cell_bytes = 0;
    csv_set_delim(parser, (unsigned char)delimiter);
    csv_set_opts(parser, 0); // a quote within a cell, as in 24" screen, is only a letter
    bool is_whole = csv_parse(parser, table->text, table->length, add_cell, NULL, table) == table->length;
    csv_set_opts(parser, CSV_STRICT | CSV_STRICT_FINI);
    bool is_closed = csv_fini(parser, add_cell, NULL, table) == 0;
    if (!is_closed) { // start the next line afresh
        csv_free(parser);
        csv_init(parser, 0);
    }
    if (!is_whole)
        return error_out_of_memory(error);
    if (!is_closed)
        return error_set(error, SIDEEYE_ERROR_FORMAT, "line %ld: a quote is not closed on its line",
                         table->line);
    if (table->cell_count > TABLE_MAX_CELLS)
        return error_set(error, SIDEEYE_ERROR_LIMIT, "line %ld: more than the limit of %d columns",
                         table->line, TABLE_MAX_CELLS);
    return SIDEEYE_OK;
}

int table_filled_cells(const Table *table) {
    int count = table->cell_count;
    while (count && !*table->cells[count - 1])
        count--;
    return count;
}

bool number_parse(const char *text, Number *number) {
    size_t length = strspn(text, "0123456789+-.,eE");
    if (!length || text[length] || length >= MAX_NUMBER_BYTES)
        return false;
    char *end = NULL;
    errno = 0;
    *number = (Number){.whole = strtoll(text, &end, 10)};
    if (!*end && !errno)
        return true;
    char pointed[MAX_NUMBER_BYTES];
    memcpy(pointed, text, length + 1);
    char *comma = strchr(pointed, ',');
    if (comma)
        *comma = '.';
    *number = (Number){.rest = strtod(pointed, &end)};
    return !*end && isfinite(number->rest);
}

double number_difference(Number a, Number b) {
    int64_t wholes = 0;
    bool overflows = __builtin_sub_overflow(a.whole, b.whole, &wholes);
    return (overflows ? (double)a.whole - (double)b.whole : (double)wholes) + (a.rest - b.rest);
}
