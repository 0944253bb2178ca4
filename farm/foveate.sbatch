#!/bin/sh
# Foveates one shard of a batch in each task of a job array. The arguments are those of `sideeye-cl foveate`.
#
#     sbatch --array=0-15 --gres=gpu:1 farm/foveate.sbatch photos/ -o glances/
#     SHARDS=16 sbatch --array=3,7 --gres=gpu:1 farm/foveate.sbatch photos/ -o glances/    # two of them again
#
# SIDEEYE_CL names the command, if it is not on the path.
#SBATCH --job-name=sideeye-foveate
#SBATCH --output=%x-%A_%a.log
#SBATCH --open-mode=append
#SBATCH --cpus-per-task=4
#SBATCH --requeue
set -eu
shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=0-LAST}/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}
export POCL_MAX_PTHREAD_COUNT="${SLURM_CPUS_PER_TASK:-1}" # PoCL would take the whole node
exec "${SIDEEYE_CL:-sideeye-cl}" foveate --shard "$shard" --device all "$@"
