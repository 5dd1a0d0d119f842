"""Times `claimant grade` on a TypeScript package beside Stryker with its vitest runner, or checks its outcomes.

unleash-node-sdk is published without its tests, so it needs a checkout:
`--project DIR --scope src/strategy --tests src/test/strategy`.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from timing import timed

# The last for Node 20. Under vitest 4.1, 9.5 records no coverage, and so runs every test for every mutant.
STRYKER = ["@stryker-mutator/core@9.6.1", "@stryker-mutator/vitest-runner@9.6.1"]
VITEST = "vitest@4.1.12"
JOBS = 2
SLOW_PATIENCE = 60
NPM_INSTALL = ["npm", "install", "--no-save", "--no-audit", "--no-fund", "--ignore-scripts", "--legacy-peer-deps"]


@dataclass(frozen=True)
class Package:
    """One that is published with its sources and their tests."""

    release: str
    sources: str
    scope: list[str]
    tests: list[str]
    configuration: str
    # A file, a piece of it, and what replaces it.
    edits: list[tuple[str, str, str]] = field(default_factory=list)


PACKAGES = {
    "zod": Package(
        "zod@3.25.76",
        "src/v3",
        ["src/v3/ZodError.ts", "src/v3/locales/en.ts"],
        ["src/v3/tests/error.test.ts", "src/v3/tests/all-errors.test.ts"],
        'resolve: { alias: { "zod/v3": new URL("src/v3/index.ts", import.meta.url).pathname } }',
    ),
    "equality": Package(
        "@wry/equality@0.5.7",
        "src",
        ["src/index.ts"],
        ["src/tests/main.ts"],
        'test: { globals: true, include: ["src/tests/main.ts"] }',
        # Its timing loops need Mocha.
        edits=[("src/tests/main.ts", 'describe("performance", function () {', "void (function () {")],
    ),
}


@dataclass(frozen=True)
class Subject:
    root: Path
    scope: list[str]
    tests: list[str]


def fetch(package: Package, root: Path) -> Subject:
    folder = root.parent
    subprocess.run(["npm", "pack", "--silent", package.release], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        archive.extractall(folder / "unpacked", filter="data")
    shutil.copytree(folder / "unpacked/package" / package.sources, root / package.sources)
    for file, old, new in package.edits:
        (root / file).write_text((root / file).read_text().replace(old, new))
    name, version = VITEST.split("@")
    (root / "package.json").write_text(json.dumps({"type": "module", "devDependencies": {name: version}}))
    (root / "vitest.config.js").write_text(f"export default {{ {package.configuration} }};\n")
    return Subject(root, package.scope, package.tests)


def copy(root: Path, to: Path) -> Path:
    shutil.copytree(root, to, symlinks=True, ignore=shutil.ignore_patterns("node_modules", ".git", ".claimant"))
    return to


def grade(claimant: str, subject: Subject, *options: str) -> tuple[float, list[Any]]:
    tests = [word for path in subject.tests for word in ("--tests", path)]
    command = [claimant, "grade", *subject.scope, *tests, "--jobs", str(JOBS), "--format", "json"]
    seconds, output = timed([*command, *options], subject.root)
    return seconds, json.loads(output)["mutants"]


def stryker(subject: Subject) -> tuple[float, int]:
    """Its time, and how many mutants it ran."""

    def patterns(paths: list[str], within: str) -> list[str]:
        return [f"{path}/{within}" if (subject.root / path).is_dir() else path for path in paths]

    options = {
        "testRunner": "vitest",
        "concurrency": JOBS,
        "reporters": ["json"],
        "mutate": patterns(subject.scope, "**/*.?(c|m)[jt]s?(x)"),
    }
    if subject.tests:
        # The others are left out of its copy. That leaves its choice of tests for each mutant as it is.
        every = "**/*.{test,spec}.*"
        options["ignorePatterns"] = [every, *(f"!{pattern}" for pattern in patterns(subject.tests, every))]
    (subject.root / "stryker.json").write_text(json.dumps(options))
    seconds, _ = timed(["node_modules/.bin/stryker", "run", "stryker.json"], subject.root)
    files = json.loads((subject.root / "reports/mutation/mutation.json").read_text())["files"].values()
    mutants = [mutant for file in files for mutant in file["mutants"]]
    if not any(mutant.get("coveredBy") for mutant in mutants):
        sys.exit("Stryker recorded no coverage, so the race would not be fair")
    return seconds, sum(mutant["status"] in ("Killed", "Survived", "Timeout") for mutant in mutants)


def race(claimant: str, subject: Subject) -> None:
    cold, mutants = grade(claimant, subject)
    executed = sum(mutant["outcome"] not in ("uncovered", "error") for mutant in mutants)
    unchanged, _ = grade(claimant, subject)
    # Stryker does not search for inputs that tell survivors apart.
    bare, _ = grade(claimant, subject, "--force", "--no-lessons")
    peer, peer_executed = stryker(subject)
    each, peer_each = cold / executed * 1000, peer / peer_executed * 1000
    print("| Package | Stryker, a mutant | claimant, a mutant | Ratio | Without lessons | claimant, unchanged |")
    print("|---|---|---|---|---|---|")
    cells = [
        subject.root.name,
        f"{peer_each:.1f} ms ({peer_executed} in {peer:.1f} s)",
        f"{each:.1f} ms ({executed} in {cold:.1f} s)",
        f"{peer_each / each:.1f}x",
        f"{bare / executed * 1000:.1f} ms",
        f"{unchanged * 1000:.0f} ms",
    ]
    print("|", " | ".join(cells), "|")


def passes_slowly(subject: Subject, mutant: Any) -> bool:
    """Writes the mutant into a copy, and runs all the selected tests there with vitest's own command."""
    with tempfile.TemporaryDirectory() as folder:
        root = copy(subject.root, Path(folder, "copy"))
        (root / "node_modules").symlink_to(subject.root / "node_modules")
        file = root / mutant["file"]
        text = file.read_text()
        start = sum(len(line) + 1 for line in text.split("\n")[: mutant["line"] - 1]) + mutant["column"] - 1
        assert text.startswith(mutant["original"], start), mutant
        file.write_text(text[:start] + mutant["replacement"] + text[start + len(mutant["original"]) :])
        command = ["node_modules/.bin/vitest", "run", "--bail=1", *subject.tests]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, cwd=root, stdout=quiet, stderr=quiet, start_new_session=True) as run:
            try:
                return run.wait(SLOW_PATIENCE) == 0
            except subprocess.TimeoutExpired:
                os.killpg(run.pid, signal.SIGKILL)
                return False


def agrees(claimant: str, subject: Subject, limit: int) -> bool:
    mutants = grade(claimant, subject)[1]
    if not passes_slowly(subject, {**mutants[0], "replacement": mutants[0]["original"]}):
        sys.exit("the unchanged code fails its tests")
    count = min(limit, len(mutants))
    mutants = [mutants[nth * len(mutants) // count] for nth in range(count)]
    with ThreadPoolExecutor(JOBS) as pool:
        passed = list(pool.map(lambda mutant: passes_slowly(subject, mutant), mutants))
    unnoticed = ("survived", "uncovered", "equivalent")
    wrong = [it for it, passes in zip(mutants, passed, strict=True) if passes != (it["outcome"] in unnoticed)]
    for mutant in wrong:
        print("disagrees:", json.dumps(mutant))
    totals = dict(Counter(mutant["outcome"] for mutant in mutants))
    print(f"{subject.root.name}: {count - len(wrong)} of {count} agree {totals}")
    return not wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claimant", type=os.path.abspath)
    parser.add_argument("--package", choices=PACKAGES, default="zod")
    parser.add_argument("--project", type=Path, metavar="DIR", help="a project that uses vitest, in place of a package")
    parser.add_argument("--scope", nargs="+", metavar="PATH", help="what to mutate")
    parser.add_argument("--tests", nargs="+", metavar="PATH", help="the test files and folders to run")
    parser.add_argument(
        "--agree",
        type=int,
        nargs="?",
        const=sys.maxsize,
        metavar="N",
        help="check each outcome, or N of them evenly spaced, against vitest's own run",
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if args.project:
            found = Subject(copy(args.project, Path(folder, args.project.resolve().name)), ["src"], [])
        else:
            found = fetch(PACKAGES[args.package], Path(folder, args.package))
        subject = Subject(found.root, args.scope or found.scope, args.tests or found.tests)
        timed([*NPM_INSTALL, VITEST, *([] if args.agree else STRYKER)], subject.root)
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        if args.agree:
            sys.exit(not agrees(args.claimant, subject, args.agree))
        race(args.claimant, subject)


if __name__ == "__main__":
    main()
