/* A spreadsheet of pictures, each with its own fixation, seed and name: see docs/batches.md. */
#ifndef SIDEEYE_CLI_BATCH_LIST_H
#define SIDEEYE_CLI_BATCH_LIST_H

#include "tool/values.h"

/* What a row says in place of --at and --seed. */
typedef struct {
    Position at;
    uint64_t seed;
    bool has_fixation, has_seed;
} Override;

typedef struct {
    char *picture;
    char *output; /* within the output folder; NULL until it is named */
    Override override;
    long line;
} Row;

typedef struct {
    const char *path;
    Row *rows;
    size_t count;
} List;

/* Reports the first fault, with its line. The caller frees the list even then. */
Exit list_read(const char *path, List *list);
void list_free(List *list);

/* Where the row's picture is, from the working folder. The caller frees the path. */
char *list_locate(const List *list, const Row *row);

/* Gives each row an output with this extension, and drops the rows that repeat an earlier one. Reports a name
 * that cannot be used. */
Exit list_name_outputs(List *list, const char *extension);

#endif
