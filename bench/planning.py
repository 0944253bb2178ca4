"""What a large folder costs `sideeye-cl foveate` before its first picture.

Of a million shards, one has next to nothing to do but plan.
"""

import argparse
import tempfile
from pathlib import Path

from interfaces.costs import cost_of_command
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
FILES_A_FOLDER = 1000


def make_folder(folder: Path, count: int) -> None:
    for number in range(count):
        path = folder / f"{number // FILES_A_FOLDER}/{number}.png"
        if number % FILES_A_FOLDER:
            path.hardlink_to(path.with_stem(str(number - 1)))
        else:
            path.parent.mkdir(parents=True)
            Image.new("RGB", (8, 8)).save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the folder of sideeye-cl")
    parser.add_argument("--files", type=int, nargs="+", default=[10_000, 100_000])
    options = parser.parse_args()
    print("| Files | Seconds to plan a shard, with no outputs yet | With all outputs there |\n|---|---|---|")
    for count in options.files:
        with tempfile.TemporaryDirectory() as folder:
            make_folder(Path(folder, "in"), count)
            make_folder(Path(folder, "full"), count)
            command = (options.build / "sideeye-cl", "foveate", f"{folder}/in", "--shard", "0/1000000")
            empty, full = (cost_of_command(*command, "-o", f"{folder}/{name}/") for name in ("empty", "full"))
        print(f"| {count:,} | {empty.seconds:.2f} | {full.seconds:.2f} |", flush=True)


if __name__ == "__main__":
    main()
