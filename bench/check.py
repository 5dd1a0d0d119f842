"""Times `claimant check` on 3,000 files of published code, beside a bare tree-sitter parse, ruff and oxlint."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

BENCH = Path(__file__).resolve().parent
FILES = 3000
PYTHON = {"django": "5.1.4", "networkx": "3.4.2"}
# Each with its version, and the folder that holds its source as it was written.
NODE = {
    "rxjs": ("7.8.1", "src"),
    "zod": ("3.25.76", "src"),
    "mobx": ("6.13.5", "src"),
    "@tanstack/query-core": ("5.62.0", "src"),
    "ramda": ("0.30.1", "es"),
    "lodash-es": ("4.17.21", "."),
}
PYTHON_PEERS = ["ruff==0.14.0", "tree-sitter==0.25.2", "tree-sitter-python==0.25.0", "tree-sitter-typescript==0.23.2"]
OXLINT = "oxlint@1.16.0"
# Longer than a tick of any file system's clock, within which claimant trusts no file's stamp.
SETTLE = 0.05


def run(command: list[str], folder: Path, codes: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode in codes, (command, done.stderr)
    return done.stdout


def git(root: Path, *args: str) -> None:
    run(["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", *args], root)


def install(folder: Path) -> None:
    pip = [str(BENCH.parent / "tools/.venv/bin/uv"), "pip", "install", "--python", sys.executable, "--no-deps"]
    run([*pip, "--target", "subjects", *(f"{name}=={version}" for name, version in PYTHON.items())], folder)
    run([*pip, "--target", "peers", *PYTHON_PEERS], folder)
    packages = [f"{name}@{version}" for name, (version, _) in NODE.items()]
    run(["npm", "install", "--prefix", ".", "--ignore-scripts", OXLINT, *packages], folder)


def write_repository(folder: Path, root: Path) -> list[Path]:
    """A project for each package, committed. Returns the source files."""
    origins = [(name, folder / "subjects", name, "pyproject.toml") for name in PYTHON]
    origins += [(name, folder / "node_modules" / name, inner, "package.json") for name, (_, inner) in NODE.items()]
    sources: list[Path] = []
    for name, origin, inner, manifest in origins:
        project, suffixes = root / Path(name).name, {".py"} if name in PYTHON else {".ts", ".js"}
        for file in sorted((origin / inner).rglob("*")):
            if file.suffix in suffixes and not file.name.endswith(".d.ts") and len(sources) < FILES:
                sources.append(project / file.relative_to(origin))
                sources[-1].parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, sources[-1])
        (project / manifest).write_text("" if name in PYTHON else "{}")
    assert len(sources) == FILES, len(sources)
    git(root, "init")
    git(root, "add", "--all")
    git(root, "commit", "--no-gpg-sign", "--message", "Add the packages")
    return sources


def measure(claimant: str, folder: Path, root: Path, sources: list[Path], runs: int) -> dict[str, float]:
    edited = root / "django/django/utils/text.py"

    def timed(command: list[str]) -> tuple[float, str]:
        started = time.perf_counter()
        output = run(command, root, codes=(0, 1))
        return time.perf_counter() - started, output

    def check(*flags: str) -> float:
        time.sleep(SETTLE)
        seconds, output = timed([claimant, "check", "--format", "json", *flags])
        report = json.loads(output)
        assert report["totals"]["files"] + sum(report["left_out"].values()) == FILES, report["totals"]
        assert not flags or len(report["findings"]) == 1, report["findings"]
        return seconds

    def cold() -> float:
        shutil.rmtree(root / ".claimant", ignore_errors=True)
        return check()

    def edit() -> None:
        edited.write_text(f"{edited.read_text()}\n# TODO: edit {time.time_ns()}\n")

    def after_edit() -> float:
        edit()
        return check()

    def staged() -> float:
        """What a pre-commit hook does, each time on a new commit and a new change."""
        git(root, "commit", "--all", "--no-gpg-sign", "--message", "Edit")
        edit()
        git(root, "add", "--all")
        return check("--staged")

    def parse() -> float:
        script = ["env", f"PYTHONPATH={folder / 'peers'}", sys.executable, str(BENCH / "check_parse.py")]
        return float(run([*script, *map(str, sources)], root))

    ruff = [str(folder / "peers/bin/ruff"), "check", "--isolated", "--no-cache", "--output-format", "json"]
    oxlint = [str(folder / "node_modules/.bin/oxlint"), "--format", "json"]
    cases: dict[str, Callable[[], float]] = {
        "tree-sitter, parsing alone": parse,
        "`check`, cold": cold,
        "`check`, unchanged": check,
        "`check`, one file edited": after_edit,
        "`check --staged`, one file staged": staged,
        "ruff, the Python files, no cache": lambda: timed(ruff)[0],
        "oxlint, the other files": lambda: timed(oxlint)[0],
    }
    # The first run of each fills the caches that it does not clear itself.
    return {name: statistics.median([case() for _ in range(runs + 1)][1:]) for name, case in cases.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claimant", type=os.path.abspath)
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, root = Path(name), Path(name, "repository")
        install(folder)
        sources = write_repository(folder, root)
        megabytes = sum(file.stat().st_size for file in sources) / 1e6
        print(f"{FILES} files, {megabytes:.1f} MB, {os.cpu_count()} cores, the median of {args.runs} runs\n")
        times = measure(args.claimant, folder, root, sources, args.runs)
    print("| Run | Time | Of the parse |\n|---|---|---|")
    for case, seconds in times.items():
        print(f"| {case} | {seconds * 1000:.0f} ms | {seconds / next(iter(times.values())):.2f}x |")


if __name__ == "__main__":
    main()
