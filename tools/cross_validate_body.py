"""Scores the body solver on performers whom its model never saw.

    python tools/cross_validate_body.py target/release/aether ARCHIVE CLIPS CHECKS FOLDS

ARCHIVE is the training data, CLIPS a folder of BVH files, and CHECKS holds score_ik.py, whose measures are used. A
model is trained for each fold unless FOLDS already has it, and takes the built-in weights' place in a copy of the tool.
"""

import argparse
import importlib
import shutil
import subprocess
import sys
from pathlib import Path

TOOLS = Path(__file__).parent
#: The performers whom each fold leaves out of training. Male1 is in no training data.
FOLDS = {"a": ["14"], "b": ["29", "09", "17"], "c": ["127", "05", "10"], "d": ["02", "16", "06", "55", "Male1"]}


def tool_with_weights(tool: Path, weights: Path) -> Path:
    """Writes a copy of the tool's executable with `weights` in place of the built-in ones, and returns its path."""
    program, built_in = tool.read_bytes(), (TOOLS.parent / "src/ik/body.weights").read_bytes()
    if built_in not in program or weights.stat().st_size != len(built_in):
        sys.exit(f"{tool} or {weights} is out of date")
    copy = weights.with_suffix(".tool")
    copy.write_bytes(program.replace(built_in, weights.read_bytes()))
    shutil.copymode(tool, copy)
    return copy.resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("tool", "archive", "clips", "checks", "folds"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    sys.path.append(str(options.checks))
    scoring, bvh = importlib.import_module("score_ik"), importlib.import_module("bvh")
    options.folds.mkdir(exist_ok=True)

    # By the number of tracked points, then by clip, then by measure.
    scores_by_points: dict[int, dict[str, dict[str, float]]] = {3: {}, 6: {}}
    for fold, performers in FOLDS.items():
        weights = options.folds / f"{fold}.weights"
        if not weights.exists():
            training: list[str | Path] = [sys.executable, TOOLS / "train_body.py", options.archive, weights]
            subprocess.run([*training, "--hold-out", *performers], check=True)
        tool = tool_with_weights(options.tool, weights)
        for path in options.clips.glob("*.bvh"):
            if path.stem.split("_")[1] in performers:
                clip = bvh.load(path, 0.01)
                truth = scoring.positions(clip)
                for points, clip_scores in scores_by_points.items():
                    solved = scoring.solve(tool, clip, scoring.tracking_lines(clip, points))
                    clip_scores[path.stem] = scoring.measure(solved, truth[1:], truth[0])
    for points, clip_scores in scores_by_points.items():
        print(
            f"{points} points:",
            " ".join(f"{name}={value:.2f}" for name, value in scoring.summarise(clip_scores).items()),
        )


if __name__ == "__main__":
    main()
