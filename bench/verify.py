"""Times `claimant verify` beside pytest with Hypothesis, and vitest with fast-check, on the same properties."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from scale_meter import peak_megabytes
from subjects import write_project
from timing import timed

TOOLS = Path(__file__).resolve().parent.parent / "tools"
PEERS = {
    "python": [str(TOOLS / ".venv/bin/pytest"), "-q"],
    "typescript": [str(TOOLS / "node_modules/.bin/vitest"), "run"],
}
ENGINES = {"python": "probe:hypothesis", "typescript": "probe:fast-check"}


def memory_of(command: list[str], root: Path) -> float:
    """The most that the process itself held, without its children. Linux only."""
    peak = 0.0
    with subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.002)
    return peak


def measure(claimant: str, root: Path, language: str, claims: int, runs: int) -> list[str]:
    command = [claimant, "verify", "--format", "json"]

    def forget() -> None:
        for folder in (root / ".claimant", Path(os.environ["XDG_CACHE_HOME"])):
            shutil.rmtree(folder, ignore_errors=True)

    def verify(cold: bool) -> float:
        if cold:
            forget()
        seconds, output = timed(command, root)
        ran = {(claim["rerun"], claim["route"], claim["n"]) for claim in json.loads(output)["claims"]}
        assert (
            ran == {(cold, route, 1000) for route in (ENGINES[language], "derive:smt")}
            and json.loads(output)["supported"] == claims
        ), ran
        return seconds

    def median(run: Callable[[], float]) -> float:
        return statistics.median(run() for _ in range(runs))

    # The peer keeps its own caches, which a first run fills.
    timed(PEERS[language], root)
    peer = median(lambda: timed(PEERS[language], root)[0])
    cold = median(lambda: verify(cold=True))
    warm = median(lambda: verify(cold=False))
    forget()
    memory = memory_of(command, root)
    return [
        f"{peer:.2f} s",
        f"{cold:.2f} s ({peer / cold:.1f}x)",
        f"{warm * 1000:.0f} ms ({peer / warm:.0f}x)",
        f"{memory:.0f} MB",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claimant")
    parser.add_argument("--claims", type=int, default=150)
    parser.add_argument("--modules", type=int, nargs="+", default=[1, 15, 50])
    parser.add_argument("--languages", nargs="+", choices=list(PEERS), default=list(PEERS))
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    print("| Language | Modules | Peer, 100 examples | Cold, 1,000 inputs | Unchanged | Peak memory |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(VIRTUAL_ENV=str(TOOLS / ".venv"), XDG_CACHE_HOME=f"{folder}/cache")
        for language in args.languages:
            for modules in args.modules:
                root = Path(folder, f"{language}-{modules}")
                write_project(root, language, args.claims, modules)
                (root / "node_modules").symlink_to(TOOLS / "node_modules")
                cells = measure(args.claimant, root, language, args.claims, args.runs)
                print("|", " | ".join([language, str(modules), *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
