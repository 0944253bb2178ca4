/* The benchmarks of a farm's nodes, gathered and judged: see docs/farms.md. */
#ifndef SIDEEYE_CLI_FARM_FARM_H
#define SIDEEYE_CLI_FARM_FARM_H

#include "tool/options.h"

#include <jansson.h>
#include <stdio.h>

/* In the order of the report. */
typedef enum { VERDICT_FAILED, VERDICT_MISSING, VERDICT_SLOW, VERDICT_OK, VERDICTS } Verdict;

/* One device's result, or the want of one. Its texts are printable, and empty where unknown. */
typedef struct {
    char *path; /* as it was given, so not printable; NULL for a missing node */
    char *file, *host, *device, *workload, *build, *remark;
    Verdict verdict;
    json_t *result;     /* NULL unless it was measured; the rest is from it */
    double median, p95; /* seconds from JPEG to JPEG */
    bool is_gpu, has_paper_size;
} Node;

typedef struct {
    Node *nodes;
    size_t count;
} Farm;

/* Each operand is a result or a folder of them. A file that holds no result is a failed node. */
Exit farm_read(const Operands *operands, Farm *farm);
void farm_free(Farm *farm);

/* Adds a missing node for each name, parted by commas or white space, that no host or file has. */
void farm_expect(Farm *farm, const char *names);

/* Flags the slow nodes, and sorts all by verdict, then from the slowest. */
void farm_judge(Farm *farm);

size_t farm_count(const Farm *farm, Verdict verdict);
const char *verdict_name(Verdict verdict);

/* The host, or else the file. */
const char *node_name(const Node *node);

/* The forms of the report. */
void farm_print_table(const Farm *farm, FILE *stream);
bool farm_print_json(const Farm *farm, FILE *stream);
void farm_print_chart(const Farm *farm, FILE *stream);
void farm_print_page(const Farm *farm, FILE *stream);

/* All of `bench --merge`. `expected` and `page` may be NULL. Fails if any node is flagged. */
Exit farm_merge(const Operands *results, const char *expected, const char *page, bool as_json);

#endif
