/* One of the parts of a batch that run side by side, as on a farm. */
#ifndef SIDEEYE_CLI_BATCH_SHARD_H
#define SIDEEYE_CLI_BATCH_SHARD_H

#include "cli/files/plan.h"

Option shard_option(Shard *shard);

/* Drops the other shards' jobs from a plan that has a folder, and says how many are left. */
void shard_keep(Plan *plan, Shard shard);

#endif
