"""What a fork would lose, or would share with every other fork: threads, processes, and open or temporary files."""

import os
import stat
import sys
from contextlib import suppress

from . import stage

# The framework's own cache, which is emptied between runs like the rest of the temporary folder.
CACHE = os.path.join(stage.TEMPORARY, "claimant-cache")


def has_child() -> bool:
    # Python has `waitid` on macOS only from 3.13.
    with suppress(ChildProcessError, AttributeError):
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return True
    return False


def _threads() -> int:
    """Linux also tells of those that extension modules start."""
    return len(os.listdir("/proc/self/task") if sys.platform == "linux" else sys._current_frames())


def _open_files() -> set[tuple[int, int]]:
    files = set()
    for descriptor in os.listdir("/dev/fd"):
        with suppress(OSError):
            status = os.fstat(int(descriptor))
            if not stat.S_ISCHR(status.st_mode):
                files.add((status.st_dev, status.st_ino))
    return files


def measure() -> object:
    temporary = set(os.listdir(stage.TEMPORARY)) - {os.path.basename(CACHE)}
    return _threads(), has_child(), _open_files(), temporary
