"""Timing one command."""

import subprocess
import sys
import time
from pathlib import Path


def timed(command: list[str], root: Path) -> tuple[float, str]:
    """Its wall time and its stdout. A failure ends the benchmark."""
    started = time.perf_counter()
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return time.perf_counter() - started, done.stdout
