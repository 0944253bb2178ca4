"""Stands in for sideeye-cl in the manual's commands, and overrides options so that each run is brief."""

import os
import subprocess
import sys
from pathlib import Path

ALWAYS = {
    "compare": "--seeds 3 --map 1x1",
    "eval": "--iterations 1 --fovea 8 --ring 30",
    "grid": "--grid 2x1",
    "logos": "--seeds 3 --eccentricities 3",
    "serve": "--listen 127.0.0.1 --port 0",
    "train": "--steps 2 --crop 64 --batch 1 --checkpoint-steps 1",
    "tune": "--model fast --size 64x64 --gemm builtin",
}


def additions(name, rest):
    words = ALWAYS.get(name, "").split()
    if name == "foveate" and "ttm" in rest:
        words += ["--iterations", "1"]
    if name == "bench" and "--merge" not in rest:
        has_picture = any(word.endswith((".png", ".jpg")) for word in rest)
        words += ["--runs", "1"] + ([] if has_picture else ["--size", "151x9"])
    if "--width" in rest:
        words += ["--width", "4"]
    if "--device" in rest:
        words += ["--device", "0"]  # this machine may have no other
    return words


name, *rest = sys.argv[1:]
command = [os.environ["FULL_SIDEEYE_CL"], name, *rest, *additions(name, rest)]
if name == "tune":
    os.environ["XDG_CACHE_HOME"] = str(Path("cache").resolve())  # or other tests would follow its result
if "--resume" in rest:
    fault = {"LD_PRELOAD": os.environ["FAULTS_LIBRARY"], "KILLED_AT_OUTPUT": "2"}
    subprocess.run([word for word in command if word != "--resume"], env=os.environ | fault)
if name != "serve" or "--help" in rest:
    os.execv(command[0], command)
with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
    address = server.stdout.readline()
    server.terminate()
sys.exit(not address.startswith(b"http://"))
