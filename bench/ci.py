"""Times `claimant ci` on a one-file change, cold and with a cache that was made in another checkout."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from subjects import write_project
from timing import timed
from verify import TOOLS

PROJECTS = 10
CLAIMS_IN_A_MODULE = 10


def git(root: Path, *args: str) -> None:
    identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
    subprocess.run(["git", *identity, *args], cwd=root, check=True, capture_output=True)


def enter(root: Path) -> None:
    """Sets the checkout up as a new runner would, with nothing in the user's cache."""
    (root / "node_modules").symlink_to(TOOLS / "node_modules")
    os.environ["XDG_CACHE_HOME"] = f"{root}-cache"


def check_out_change(origin: Path, root: Path) -> None:
    git(origin, "clone", "--quiet", ".", str(root))
    enter(root)
    git(root, "checkout", "-b", "change")
    module = root / "project0/module0.py"
    module.write_text(module.read_text().replace("abs(a - b)", "abs(b - a)"))
    git(root, "commit", "--all", "--message", "Swap two operands")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claimant")
    parser.add_argument("--claims", type=int, default=5000)
    args = parser.parse_args()
    os.environ["VIRTUAL_ENV"] = str(TOOLS / ".venv")

    def ci(root: Path) -> float:
        seconds, output = timed([args.claimant, "ci", "--format", "json"], root)
        passed = {part["source"]: len(part["passed"]) for part in json.loads(output)["parts"]}
        assert passed["verify"] == args.claims, passed
        return seconds

    with tempfile.TemporaryDirectory() as folder:
        origin, cold, restored = (Path(folder, name) for name in ("origin", "cold", "restored"))
        each = args.claims // PROJECTS
        for number in range(PROJECTS):
            language = ("python", "typescript")[number % 2]
            write_project(origin / f"project{number}", language, each, each // CLAIMS_IN_A_MODULE)
        (origin / ".gitignore").write_text("node_modules\n")
        git(origin, "init", "--initial-branch", "main")
        enter(origin)
        timed([args.claimant, "verify"], origin)
        git(origin, "add", "--all")
        git(origin, "commit", "--message", "Start")

        check_out_change(origin, cold)
        without = ci(cold)
        check_out_change(origin, restored)
        for cache in origin.glob("**/.claimant/cache"):
            shutil.copytree(cache, restored / cache.relative_to(origin))
        with_cache = ci(restored)
    print("| Claims | Cold | Restored cache |\n|---|---|---|")
    print(f"| {args.claims:,} | {without:.1f} s | {with_cache:.2f} s ({without / with_cache:.0f}x) |")


if __name__ == "__main__":
    main()
