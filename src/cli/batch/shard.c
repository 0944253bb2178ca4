#include "cli/batch/shard.h"

#include "tool/paths.h"

#include <string.h>

enum { MAX_SHARDS = 1000000 };

Option shard_option(Shard *shard) {
    return (Option){"shard",           "I/N", &shard_value, shard, "do only part I of N, counting from 0",
                    .high = MAX_SHARDS};
}

/* Goes by the output's name alone. Counting places in the plan would move pictures between shards whenever
 * one was added or removed, and a rerun of one shard would then leave gaps. */
static bool is_in_shard(const Plan *plan, const Job *job, const void *user) {
    const Shard *shard = user;
    const char *name = job->output + strlen(plan->folder);
    name += strspn(name, "/");
    uint64_t hash = sideeye_hash(0, name, (size_t)(path_extension(name) - name));
    return hash % (uint64_t)shard->count == (uint64_t)shard->index;
}

void shard_keep(Plan *plan, Shard shard) {
    size_t all = plan->count;
    plan_filter(plan, is_in_shard, &shard);
    report("shard %d/%d has %zu of %zu picture%s", shard.index, shard.count, plan->count, all, plural(all));
}
