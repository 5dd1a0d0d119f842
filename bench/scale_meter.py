"""Running claimant, and reading what a step of it takes. Linux only."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Thread

MEMORY_INTERVAL = 0.01


@dataclass(frozen=True)
class Reading:
    seconds: float
    # Of claimant's own process, without its runners.
    megabytes: float
    busy_cores: float


def peak_megabytes(pid: int) -> float:
    try:
        status = Path(f"/proc/{pid}/status").read_text().splitlines()
    except OSError:
        return 0
    return max((int(line.split()[1]) for line in status if line.startswith("VmHWM")), default=0) / 1024


def machine_seconds() -> float:
    """The processor time of the whole machine, since a runner that is killed reports its own to nobody."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


@dataclass
class Meter:
    claimant: str
    root: Path
    readings: dict[str, Reading] = field(default_factory=dict)

    @contextmanager
    def step(self, title: str, pid: int) -> Iterator[None]:
        peaks, ended = [0.0], Event()

        def watch() -> None:
            while not ended.wait(MEMORY_INTERVAL):
                peaks.append(peak_megabytes(pid))

        Thread(target=watch, daemon=True).start()
        started, used = time.perf_counter(), machine_seconds()
        yield
        seconds = time.perf_counter() - started
        ended.set()
        self.readings[title] = Reading(seconds, max(*peaks, peak_megabytes(pid)), (machine_seconds() - used) / seconds)
        print(f"{self.root.name}: {title}: {self.readings[title]}", file=sys.stderr)

    def run(self, title: str, *args: str, code: int = 0) -> str:
        """Gives its stdout. Any other exit code ends the benchmark."""
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            process = subprocess.Popen([self.claimant, *args], cwd=self.root, stdout=output, stderr=errors)
            with self.step(title, process.pid):
                process.wait()
            output.seek(0)
            errors.seek(0)
            if process.returncode != code:
                sys.exit(f"{title} ended with {process.returncode}:\n{output.read()[-2000:]}{errors.read()[-2000:]}")
            return output.read()

    @contextmanager
    def serving(self, *args: str) -> Iterator[subprocess.Popen[bytes]]:
        pipe = subprocess.PIPE
        with subprocess.Popen([self.claimant, *args], cwd=self.root, stdin=pipe, stdout=pipe) as process:
            try:
                yield process
            finally:
                process.terminate()
