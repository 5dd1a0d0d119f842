"""The folders that tell the project's code from the interpreter's, from installed code and from our own."""

import os
import sys

RUNNER = os.path.dirname(os.path.dirname(__file__))
LIBRARY = os.path.dirname(os.__file__)
ENGINE_STORAGE = os.environ["HYPOTHESIS_STORAGE_DIRECTORY"]
ENGINE_CACHE = os.path.realpath(ENGINE_STORAGE)
MEMORY_LIMIT = int(os.environ.pop("CLAIMANT_MEMORY", sys.maxsize))
ROOT = os.getcwd()
SCRATCH = os.path.realpath(os.environ["TMPDIR"])

_LIBRARIES = (
    LIBRARY,
    os.path.realpath(LIBRARY),
    os.path.join(os.path.dirname(LIBRARY), f"python{sys.version_info[0]}{sys.version_info[1]}.zip"),
    *(entry for entry in sys.path if entry.endswith("lib-dynload")),
)


def within(path: str, *folders: str) -> bool:
    return any((path + "/").startswith(folder + "/") for folder in folders)


def is_package(path: str) -> bool:
    """Whether it lies where packages are installed."""
    return "/site-packages/" in path + "/" or "/dist-packages/" in path + "/"


def is_library(path: str) -> bool:
    return within(path, *_LIBRARIES) and not is_package(path)


def is_installed(path: str) -> bool:
    return is_package(path) or is_library(path)


def is_users(path: str) -> bool:
    """Whether it is source that the user edits: the project's, or that of an editable install."""
    return not (path.startswith("<") or is_installed(path) or within(path, RUNNER))


def absolute(path: str | bytes | int | os.PathLike[str], dir_fd: int | None = None) -> str:
    """What an argument of an `os` function names, with links and `..` left as they are."""
    if isinstance(path, int):
        return _descriptor_path(path)
    name = os.fsdecode(path)
    if name.startswith("/"):
        return name
    return os.path.join(os.getcwd() if dir_fd is None or dir_fd < 0 else _descriptor_path(dir_fd), name)


def _descriptor_path(descriptor: int) -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    import posix

    return posix.readlink(f"/proc/self/fd/{descriptor}")
