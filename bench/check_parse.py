"""Prints the seconds that tree-sitter alone takes to read and parse the given files, on every core."""

import multiprocessing
import sys
import time
from importlib import import_module
from pathlib import Path

# bench/check.py installs these for its own run, so they are not there to be type-checked.
tree_sitter, python, typescript = (import_module(f"tree_sitter{part}") for part in ("", "_python", "_typescript"))
GRAMMARS = {".py": python.language(), ".ts": typescript.language_typescript(), ".js": typescript.language_tsx()}
PARSERS = {suffix: tree_sitter.Parser(tree_sitter.Language(grammar)) for suffix, grammar in GRAMMARS.items()}


def parse(file: Path) -> None:
    PARSERS[file.suffix].parse(file.read_bytes())


if __name__ == "__main__":
    with multiprocessing.get_context("fork").Pool() as pool:
        started = time.perf_counter()
        pool.map(parse, map(Path, sys.argv[1:]), chunksize=16)
        print(time.perf_counter() - started)
