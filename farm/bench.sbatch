#!/bin/sh
# Checks and times the devices of each task's node, into a folder for `sideeye-cl bench --merge`.
# The arguments after the folder are those of `sideeye-cl bench`.
#
#     sbatch --array=0-15 --gres=gpu:1 farm/bench.sbatch results/ --model fgn
#     sideeye-cl bench --merge results/ --expect "$(seq -f task%g 0 15)" -o farm.html
#
# SIDEEYE_CL names the command, if it is not on the path. CHECKS are the subcommands to run before timing:
# "selftest" unless set, "selftest tune" for the best times, or "" for none.
#SBATCH --job-name=sideeye-bench
#SBATCH --output=%x-%A_%a.log
#SBATCH --exclusive
set -eu
command=${SIDEEYE_CL:-sideeye-cl}
folder=${1:?name a folder for the results}
shift
mkdir -p "$folder"
task=$folder/task${SLURM_ARRAY_TASK_ID:-0}.${SLURMD_NODENAME:-$(uname -n)}

# As `foveate --device all` chooses: every GPU, else every device.
numbers_in() {
    awk '/^[0-9]+:/ { number = $1 + 0; all = all " " number } /^ +GPU,/ { gpus = gpus " " number }
        END { print gpus == "" ? all : gpus }' "$1"
}

measure() {
    for check in ${CHECKS-selftest}; do
        "$command" "$check" --device "$device" >&2 || return
    done
    "$command" bench --json --device "$device" "$@"
}

# Each result's file is made first, so a failure or a kill leaves it empty, with the reason in its log.
"$command" devices >"$task.log" 2>&1 || { : >"$task.json" && cat "$task.log" && exit 1; }
devices=$(numbers_in "$task.log")
cat "$task.log"
rm -f "$task.log" "$task.json"
status=0
for device in $devices; do
    result=$task.device$device
    measure "$@" >"$result.json" 2>"$result.log" || { status=1 && tail -n 1 "$result.log"; }
done
exit $status
