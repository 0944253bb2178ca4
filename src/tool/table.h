/* A text table, read line by line: one row a line, split into cells by libcsv. */
#ifndef SIDEEYE_TOOL_TABLE_H
#define SIDEEYE_TOOL_TABLE_H

#include "sideeye.h"

#include <csv.h>
#include <stdio.h>

enum { TABLE_MAX_LINE_BYTES = 1 << 18, TABLE_MAX_CELLS = 1 << 14, TABLE_MAX_GB = 4 };

typedef struct {
    FILE *file;
    struct csv_parser parser;
    int64_t bytes_read;
    long line; /* from 1 */
    size_t length, cell_bytes;
    int cell_count;
    char text[TABLE_MAX_LINE_BYTES + 1], cell_text[2 * TABLE_MAX_LINE_BYTES + 1];
    const char *cells[TABLE_MAX_CELLS];
} Table;

/* NULL if memory runs out. The file stays the caller's. */
Table *table_open(FILE *file);
void table_close(Table *table);

/* Takes LF, CRLF or CR, and drops a byte order mark. Returns SIDEEYE_STOPPED after the last line. */
SideeyeStatus table_next_line(Table *table, SideeyeError *error);

/* Fills the cells from the current line, without the spaces around them. */
SideeyeStatus table_split(Table *table, char delimiter, SideeyeError *error);

/* The cells up to the last that is not empty. */
int table_filled_cells(const Table *table);

/* A double would round nanoseconds since 1970, so a whole number keeps all of its 64 bits. */
typedef struct {
    int64_t whole;
    double rest;
} Number;

/* Takes a decimal point or a decimal comma, and nothing infinite. */
bool number_parse(const char *text, Number *number);
double number_difference(Number a, Number b);

#endif
