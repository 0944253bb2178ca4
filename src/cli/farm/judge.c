#include "cli/farm/farm.h"
#include "tool/memory.h"

#include <stdlib.h>
#include <string.h>

static const double SLOW_RATIO = 1.25;

const char *verdict_name(Verdict verdict) {
    static const char *const names[VERDICTS] = {"failed", "missing", "slow", "ok"};
    return names[verdict];
}

const char *node_name(const Node *node) {
    return *node->host ? node->host : node->file;
}

size_t farm_count(const Farm *farm, Verdict verdict) {
    size_t count = 0;
    for (size_t i = 0; i < farm->count; i++)
        count += farm->nodes[i].verdict == verdict;
    return count;
}

static int compare_nodes(const void *first, const void *second) {
    const Node *a = first;
    const Node *b = second;
    if (a->verdict != b->verdict)
        return (int)a->verdict - (int)b->verdict;
    if (a->result && a->median != b->median)
        return a->median < b->median ? 1 : -1;
    int order = strcmp(node_name(a), node_name(b));
    return order ? order : strcmp(a->file, b->file);
}

/* Takes over `remark`. */
static void flag_as_slow(Node *node, char *remark) {
    node->verdict = VERDICT_SLOW;
    free(node->remark);
    node->remark = remark;
}

/* The nodes come from the slowest. Of two in the middle, the faster is the yardstick, so that one of a pair
 * can be flagged. A node whose GPU's driver is broken falls back on its CPU, and has no like device to lag.
 */
static void judge(const Farm *farm, Node *node, double *like_seconds) {
    size_t like = 0;
    size_t peers = 0;
    size_t gpus = 0;
    for (const Node *other = farm->nodes; other < farm->nodes + farm->count; other++) {
        if (!other->result || strcmp(other->workload, node->workload) != 0)
            continue;
        peers++;
        gpus += other->is_gpu && other->median * SLOW_RATIO < node->median;
        if (strcmp(other->device, node->device) == 0)
            like_seconds[like++] = other->median;
    }
    double ratio = node->median / like_seconds[like / 2];
    if (ratio > SLOW_RATIO)
        flag_as_slow(node, text_format("%.2f times the median of %zu like devices", ratio, like));
    else if (!node->is_gpu && 2 * gpus >= peers)
        flag_as_slow(node, text_format("a CPU among faster GPUs"));
}

void farm_judge(Farm *farm) {
    qsort(farm->nodes, farm->count, sizeof *farm->nodes, compare_nodes);
    double *like_seconds = allocate_zeroed(farm->count, sizeof *like_seconds);
    for (Node *node = farm->nodes; node < farm->nodes + farm->count; node++)
        if (node->result)
            judge(farm, node, like_seconds);
    free(like_seconds);
    qsort(farm->nodes, farm->count, sizeof *farm->nodes, compare_nodes);
}
