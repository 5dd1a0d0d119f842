"""Times `claimant grade` on published Python packages beside mutmut and irradiate, or checks its outcomes."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import timed

TOOLS = ["pytest==9.2.0", "pytest-cov==7.1.0", "mutmut==3.10.0", "irradiate==0.4.3"]
JOBS = "2"
SLOW_PATIENCE = 30
IRRADIATE_PATIENCE = 40
RERUNS = 3
COLUMNS = [
    "Package",
    "mutmut, a mutant",
    "claimant, default",
    "claimant `--no-lessons`",
    "irradiate, unchanged",
    "claimant, unchanged",
]


@dataclass(frozen=True)
class Subject:
    version: str
    sources: str
    tests: str


SUBJECTS = {
    "inflection": Subject("0.5.1", "inflection", "test_inflection.py"),
    "semver": Subject("3.0.4", "src/semver", "tests"),
}


def install(folder: Path) -> None:
    """Makes an environment with the peers, and activates it."""
    environment = folder / "environment"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([environment / "bin/pip", "install", "--quiet", "--disable-pip-version-check", *TOOLS], check=True)
    os.environ.update(VIRTUAL_ENV=str(environment), PATH=f"{environment / 'bin'}:{os.environ['PATH']}")


def fetch(folder: Path, name: str) -> Path:
    """The package's source, with its tests in `tests`, where the peers look for them."""
    subject = SUBJECTS[name]
    download = ["pip", "download", "--quiet", "--disable-pip-version-check", "--no-deps", "--no-binary", name]
    subprocess.run([*download, f"{name}=={subject.version}"], cwd=folder, check=True)
    root = folder / f"{name}-{subject.version}"
    with tarfile.open(f"{root}.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    if subject.tests != "tests":
        (root / "tests").mkdir()
        (root / subject.tests).rename(root / "tests" / subject.tests)
    # Every tool runs the same tests, with no coverage report. mutmut runs them twice in a process, which one of
    # semver's cannot bear.
    (root / ".pytest.ini").unlink(missing_ok=True)
    options = ["testpaths = tests", "pythonpath = . src tests", "addopts = -k 'not should_process_parsed_cli'"]
    (root / "pytest.ini").write_text("\n".join(["[pytest]", *options]))
    (root / "setup.cfg").write_text(f"[mutmut]\nsource_paths = {subject.sources}\nalso_copy = pytest.ini\n")
    return root


def copy(root: Path, purpose: str) -> Path:
    return Path(shutil.copytree(root, root.with_name(f"{root.name}-{purpose}")))


def grade(claimant: str, root: Path, sources: str, *options: str) -> tuple[float, list[Any]]:
    seconds, output = timed([claimant, "grade", sources, "--jobs", JOBS, "--format", "json", *options], root)
    return seconds, json.loads(output)["mutants"]


def race(claimant: str, root: Path, subject: Subject) -> list[str]:
    theirs = copy(root, "mutmut")
    peer, _ = timed(["mutmut", "run", "--max-children", JOBS], theirs)
    results = timed(["mutmut", "results", "--all", "true"], theirs)[1].splitlines()
    peer_executed = sum(not line.endswith(("no tests", "skipped", "not checked")) for line in results)
    cells = [f"{peer / peer_executed * 1000:.1f} ms ({peer_executed} in {peer:.1f} s)"]

    # No peer searches for inputs that tell a survivor from the original, as the default command does.
    for purpose, options in (("default", []), ("bare", ["--no-lessons"])):
        ours = copy(root, purpose)
        cold, mutants = grade(claimant, ours, subject.sources, *options)
        executed = sum(mutant["outcome"] not in ("uncovered", "error") for mutant in mutants)
        ratio = peer / peer_executed / (cold / executed)
        cells.append(f"{cold / executed * 1000:.1f} ms ({executed} in {cold:.1f} s), {ratio:.1f}x")
    unchanged = min(grade(claimant, root.with_name(f"{root.name}-default"), subject.sources)[0] for _ in range(RERUNS))
    return [*cells, rerun_irradiate(copy(root, "irradiate"), subject), f"{unchanged * 1000:.0f} ms"]


def rerun_irradiate(root: Path, subject: Subject) -> str:
    command = ["irradiate", "run", subject.sources, "--workers", JOBS]
    try:
        subprocess.run(command, cwd=root, capture_output=True, timeout=IRRADIATE_PATIENCE, check=True)
    except subprocess.TimeoutExpired:
        return f"its first run took over {IRRADIATE_PATIENCE} s"
    except subprocess.CalledProcessError:
        return "its first run failed"
    return f"{min(timed(command, root)[0] for _ in range(RERUNS)) * 1000:.0f} ms"


def passes_slowly(root: Path, mutant: Any) -> bool:
    """Writes the mutant into a copy, and runs the whole suite there."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(root, folder, dirs_exist_ok=True)
        file = Path(folder, mutant["file"])
        text = file.read_bytes()
        assert text[mutant["start"] : mutant["end"]].decode() == mutant["original"], mutant
        file.write_bytes(text[: mutant["start"]] + mutant["replacement"].encode() + text[mutant["end"] :])
        command = ["python", "-m", "pytest", "-x", "-q", "--tb=no", "--assert=plain", "-p", "no:pytest_cov"]
        try:
            return subprocess.run(command, cwd=folder, capture_output=True, timeout=SLOW_PATIENCE).returncode == 0
        except subprocess.TimeoutExpired:
            return False


def agrees(claimant: str, root: Path, subject: Subject, every: int) -> bool:
    mutants = grade(claimant, copy(root, "claimant"), subject.sources)[1][::every]
    with ThreadPoolExecutor(int(JOBS)) as pool:
        passed = list(pool.map(lambda mutant: passes_slowly(root, mutant), mutants))
    unnoticed = ("survived", "uncovered", "equivalent")
    wrong = [it for it, passes in zip(mutants, passed, strict=True) if passes != (it["outcome"] in unnoticed)]
    for mutant in wrong:
        print("disagrees:", json.dumps(mutant))
    totals = dict(Counter(mutant["outcome"] for mutant in mutants))
    print(f"{root.name}: {len(mutants) - len(wrong)} of {len(mutants)} agree {totals}", flush=True)
    return not wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claimant", type=os.path.abspath)
    parser.add_argument("--subjects", nargs="+", choices=list(SUBJECTS), default=list(SUBJECTS))
    parser.add_argument("--agree", action="store_true", help="check each outcome against a run of the whole suite")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="with --agree, check only each Nth mutant")
    args = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        install(Path(folder))
        roots = {name: fetch(Path(folder), name) for name in args.subjects}
        os.environ.update(PYTHONHASHSEED="0", XDG_CACHE_HOME=f"{folder}/cache")
        if args.agree:
            verdicts = [agrees(args.claimant, root, SUBJECTS[name], args.every) for name, root in roots.items()]
            sys.exit(not all(verdicts))
        print("|", " | ".join(COLUMNS), "|")
        print("|---" * len(COLUMNS) + "|")
        for name, root in roots.items():
            cells = race(args.claimant, root, SUBJECTS[name])
            print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
