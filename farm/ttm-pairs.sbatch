#!/bin/sh
# Makes the `ttm` targets of one shard of pictures in each task of a job array, for `train --targets`.
# The arguments are those of `sideeye-cl foveate`. Give `train` the same --at and --fovea.
#
#     sbatch --array=0-63 --gres=gpu:1 farm/ttm-pairs.sbatch photos/ -o targets/
#     sideeye-cl train photos/ --targets targets/ --model fgn -o fgn.safetensors
#
# SIDEEYE_CL and SHARDS are as for foveate.sbatch.
#SBATCH --job-name=sideeye-ttm-pairs
#SBATCH --output=%x-%A_%a.log
#SBATCH --open-mode=append
#SBATCH --cpus-per-task=2
#SBATCH --requeue
set -eu
shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=0-LAST}/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}
export POCL_MAX_PTHREAD_COUNT="${SLURM_CPUS_PER_TASK:-1}" # PoCL would take the whole node
# `train` takes every picture as 1x.
exec "${SIDEEYE_CL:-sideeye-cl}" foveate --shard "$shard" --device all --model ttm --density 1 "$@"
