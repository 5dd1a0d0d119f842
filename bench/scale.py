"""Times every command and server at a usual size and at ten times that, and on code that is awkward to run."""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import map as map_bench
import spec as spec_bench
from check import SETTLE, git
from scale_clients import browse, call_tool, edit
from scale_meter import Meter, Reading
from subjects import write_project
from verify import TOOLS

CLAIMS_IN_A_MODULE = 10
# Its test kills all but one of its mutants.
MUTATED = "def fee{n}(cents: int) -> int:\n    if cents > 7500:\n        return 0\n    return cents // 10 + 499\n\n\n"
KILLING = "def test_fee{n}():\n    assert [fee{n}(it) for it in (7500, 7502, 95)] == [1249, 0, 508]\n\n\n"
FUNCTIONS_IN_A_MODULE = 25
MUTANTS_IN_A_FUNCTION = 12


def commit(root: Path) -> None:
    git(root, "init", "--initial-branch", "main")
    git(root, "add", "--all")
    git(root, "commit", "--no-gpg-sign", "--message", "Change")
    time.sleep(SETTLE)


def replace(file: Path, old: str, new: str) -> None:
    file.write_text(file.read_text().replace(old, new, 1))
    time.sleep(SETTLE)


def claims(meter: Meter, size: int) -> None:
    root, key = meter.root, "python:module0.function0"
    for language in ("python", "typescript"):
        write_project(root / language, language, size // 2, size // 2 // CLAIMS_IN_A_MODULE)
    (root / "node_modules").symlink_to(TOOLS / "node_modules")
    (root / ".gitignore").write_text("node_modules\n")
    assert json.loads(meter.run("`verify`, cold", "verify", "--format", "json"))["supported"] == size
    commit(root)
    meter.run("`verify`, unchanged", "verify")
    replace(root / "python/module0.py", "(100 - b)", "(-b + 100)")
    meter.run("`verify`, one function edited", "verify")
    meter.run("`verify KEY --force`", "verify", key, "--force")
    meter.run("`try`", "try", key, "f(a, 0) == a")
    meter.run("`suggest KEY`", "suggest", key)
    meter.run("`equiv`", "equiv", f"{key}@main", key)
    meter.run("`show`", "show")
    meter.run("`show KEY`", "show", key)
    meter.run("`coverage`", "coverage")
    meter.run("`diff`", "diff", "HEAD")
    meter.run("`lock`", "lock", key, "--by", "Bench")
    meter.run("`doctor`", "doctor")
    meter.run("`ci`", "ci")
    call_tool(meter, "verify", {"selectors": [key]}, "PASSED")
    edit(meter, root / "python/module0.py")
    browse(meter)
    meter.run("`accept`", "accept", key, "--as", "historical", "--note", "Gone", "--by", "Bench")
    meter.run("`init`", "init")


def files(meter: Meter, size: int) -> None:
    root, module = meter.root, meter.root / "pkg/part0/mod1.py"
    map_bench.write_project(root, size)
    commit(root)
    meter.run("`check`, cold", "check")
    meter.run("`check`, unchanged", "check")
    replace(module, "+ 1", "+ 2")
    meter.run("`check`, one file edited", "check")
    git(root, "add", "--all")
    meter.run("`check --staged`", "check", "--staged")
    meter.run("`status`", "status")
    meter.run("`map`, first", "map")
    meter.run("`map`, again", "map")
    map_bench.lengthen_ledger(meter.claimant, root, size)
    meter.run("`roadmap`, a ledger line for each file", "roadmap")
    meter.run("`roadmap sign-off`", "roadmap", "--by", "Bench", "sign-off")
    meter.run("`remediate --status`", "remediate", "--status")
    call_tool(meter, "check", {}, "PASSED")
    edit(meter, module)
    browse(meter)


def mutants(meter: Meter, size: int) -> None:
    meter.root.mkdir()
    (meter.root / "pyproject.toml").write_text("")
    for first in range(0, size // MUTANTS_IN_A_FUNCTION, FUNCTIONS_IN_A_MODULE):
        numbers = range(first, first + FUNCTIONS_IN_A_MODULE)
        (meter.root / f"fees{first}.py").write_text("".join(MUTATED.format(n=n) for n in numbers))
        tests = "".join(KILLING.format(n=n) for n in numbers)
        (meter.root / f"test_fees{first}.py").write_text(f"from fees{first} import *\n\n\n{tests}")
    commit(meter.root)
    assert len(json.loads(meter.run("`grade`, cold", "grade", "--format", "json"))["mutants"]) >= size
    meter.run("`grade`, unchanged", "grade")
    meter.run("`prove --force`", "prove", "--force")
    meter.run("`map`", "map")
    browse(meter)


def scenarios(meter: Meter, size: int) -> None:
    spec_bench.write_project(meter.root, size)
    meter.run("`spec write`", "spec", "write")
    commit(meter.root)
    meter.run("`spec check`", "spec", "check")
    meter.run("`spec render`", "spec", "render", "--out", f"{meter.root}-pages")
    replace(meter.root / "tests/area0/from0.test.ts", "toHaveLength(2)", "toHaveLength(1 + 1)")
    meter.run("`spec touched`", "spec", "touched", "--since", "HEAD", code=1)
    meter.run("`spec impact`", "spec", "impact", "--since", "HEAD")


def awkward(meter: Meter, size: int) -> None:
    """Eight claims of each kind, which `size` makes costlier."""
    kinds = {
        "slow functions": ("", f"[sum(range({size * 50})) + n]"),
        "large values": ("", f"list(range(n, n + {size}))"),
        "importing numpy and pydantic": ("import numpy, pydantic.main\n", "[n]"),
    }
    for at, (title, (imports, result)) in enumerate(kinds.items()):
        folder = meter.root / f"kind{at}"
        folder.mkdir(parents=True)
        claim = '"""Claims:\n    filled: len(f(n)) > 0\n    """'
        for number in range(8):
            text = f"{imports}def work(n: int) -> list[int]:\n    {claim}\n    return {result}\n"
            (folder / f"module{number}.py").write_text(text)
        meter.run(f"`verify`, {title}", "-C", folder.name, "verify")


# Each with its larger size.
SCENES: dict[str, tuple[Callable[[Meter, int], None], int]] = {
    "claims": (claims, 15_000),
    "files": (files, 30_000),
    "mutants": (mutants, 50_000),
    "scenarios": (scenarios, 10_000),
    "awkward": (awkward, 2000),
}


def duration(reading: Reading) -> str:
    return f"{reading.seconds * 1000:.0f} ms" if reading.seconds < 1 else f"{reading.seconds:.1f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claimant", type=os.path.abspath)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=", ".join(SCENES))
    parser.add_argument("--shrink", type=int, default=1, metavar="N", help="divide every size by N")
    args = parser.parse_args()
    for name in args.scenes or SCENES:
        scene, largest = SCENES[name]
        sizes = (largest // args.shrink // 10, largest // args.shrink)
        with tempfile.TemporaryDirectory() as folder:
            meters = [Meter(args.claimant, Path(folder, f"{name}-{size}")) for size in sizes]
            for meter, size in zip(meters, sizes, strict=True):
                os.environ.update(VIRTUAL_ENV=str(TOOLS / ".venv"), XDG_CACHE_HOME=f"{meter.root}-cache")
                scene(meter, size)
        print(f"| {name.capitalize()} | {sizes[0]:,} | {sizes[1]:,} | Growth | Peak memory | Cores busy |")
        print("|---|---|---|---|---|---|")
        for title, large in meters[1].readings.items():
            usual = meters[0].readings[title]
            cells = [title, duration(usual), duration(large), f"{large.seconds / usual.seconds:.0f}x"]
            busy = f"{large.busy_cores:.1f}" if large.seconds > 1 else ""
            print("|", " | ".join([*cells, f"{large.megabytes:.0f} MB" if large.megabytes else "", busy]), "|")
        print(flush=True)


if __name__ == "__main__":
    main()
