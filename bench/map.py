"""Times `claimant map` beside a cold `check` on published code, then `map` and `roadmap` as a project grows."""

import argparse
import json
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from check import FILES, SETTLE, git, install, run, write_repository

SIZES = (3000, 30000)
FILES_IN_A_FOLDER = 30
MODULE = """from pkg.part{folder} import mod{other}


def work{number}(job):
    try:
        return mod{other}.work{other}(job) + 1
    except Exception:
        pass
"""


def timed(claimant: str, root: Path, *args: str) -> float:
    started = time.perf_counter()
    run([claimant, *args], root, codes=(0, 1))
    return time.perf_counter() - started


def cold(claimant: str, root: Path, command: str, runs: int) -> float:
    def once() -> float:
        shutil.rmtree(root / ".claimant", ignore_errors=True)
        time.sleep(SETTLE)
        return timed(claimant, root, command, "--format", "json")

    return statistics.median(once() for _ in range(runs))


def write_project(root: Path, files: int) -> None:
    """Each file has two findings, and imports the one of half its number."""
    for number in range(files):
        path = root / f"pkg/part{number // FILES_IN_A_FOLDER}/mod{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(MODULE.format(number=number, other=number // 2, folder=number // 2 // FILES_IN_A_FOLDER))
    (root / "pyproject.toml").write_text("")
    git(root, "init")


def lengthen_ledger(claimant: str, root: Path, entries: int) -> None:
    """Approves every unit, and then retitles one of them over and over."""
    unit = json.loads(run([claimant, "roadmap", "--format", "json"], root))["units"][0]["id"]
    run([claimant, "roadmap", "--by", "Bench", "approve", "--pending"], root)
    run([claimant, "roadmap", "--by", "Bench", "edit", unit, "--title", "First"], root)
    ledger = root / ".claimant/roadmap.jsonl"
    edit = json.loads(ledger.read_text().splitlines()[-1])
    with ledger.open("a") as out:
        out.writelines(f"{json.dumps(edit | {'id': f'{turn:012}', 'turn': turn})}\n" for turn in range(3, entries + 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claimant", type=os.path.abspath)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    args = parser.parse_args()
    print(f"{os.cpu_count()} cores, the median of {args.runs} runs\n")
    print("| Repository | `check`, cold | `map`, cold | Ratio | `roadmap`, a ledger entry for each file |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        install(folder)
        write_repository(folder, folder / "published")
        subjects = [(f"{FILES} published files", folder / "published", FILES)]
        for size in args.sizes:
            write_project(folder / str(size), size)
            subjects.append((f"{size} generated files", folder / str(size), size))
        for title, root, files in subjects:
            check, mapped = (cold(args.claimant, root, command, args.runs) for command in ("check", "map"))
            lengthen_ledger(args.claimant, root, files)
            listed = statistics.median(timed(args.claimant, root, "roadmap") for _ in range(args.runs))
            print(f"| {title} | {check:.2f} s | {mapped:.2f} s | {mapped / check:.2f}x | {listed:.2f} s |")


if __name__ == "__main__":
    main()
