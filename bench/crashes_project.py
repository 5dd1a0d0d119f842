"""A tiny repository, the commands that change it, and what must be true of it after each."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FILES = {
    "claimant.yaml": "solver: off\ntrials: 100\ntests: {framework: unittest}\n"
    "remediate: {providers: {mend: {command: sh mend.sh}}}\n",
    "mend.sh": "sed 's/        pass/        raise/' loose.py > mended && mv mended loose.py\n",
    ".gitignore": "__pycache__\n",
    "store.py": '''def count(text: str) -> int:
    try:
        return int(text)
    except Exception:
        pass


def double(n: int) -> int:
    """Claims:
    even: f(n) % 2 == 0
    """
    return n + n


def is_big(n: int) -> bool:
    return n > 9
''',
    "loose.py": "def parse(text: str) -> float:\n    try:\n        return float(text)\n    except Exception:\n"
    "        pass\n",
    "sign.js": "/** @param {number} x */\nexports.flip = (x) => -x;\n",
    "a.claims.yaml": "sign.flip:\n  claims: [{name: twice, statement: f(f(x)) == x}]\n"
    "store.is_big:\n  claims: [{name: never, statement: not f(n)}]\n",
    "specs/store.md": "### Requirement: It computes\n\nThe store SHALL compute.\n",
    "tests/__init__.py": "",
    "tests/test_store.py": """# Capability: store
import unittest

import store


class Store(unittest.TestCase):
    def test_count(self):
        self.assertEqual(store.count("3"), 3)

    def test_big(self):
        self.assertTrue(store.is_big(100))

    # Requirement: It computes
    # Scenario: Doubling
    # THEN three makes six
    def test_double(self):
        self.assertEqual(store.double(3), 6)
""",
}
NEW_CLAIMS = (
    "store.double:\n  claims: [{name: grows, statement: f(n) >= n}]\n"
    "store.count:\n  claims: [{name: reads, statement: f(str(n)) == n, domain: {n: int}}]\n"
)
PERSON = {f"GIT_{role}_{fact}": "ada@example.com" for role in ("AUTHOR", "COMMITTER") for fact in ("NAME", "EMAIL")}
BRANCH = "claimant/remediate"
TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z?")
# They differ between two runs that do the same.
CHANCE = re.compile(r'"(id|turn)":("\w+"|\d+)')


@dataclass
class Place:
    """Where one trial keeps its repository, its temporary folder and the user's cache."""

    claimant: str
    root: Path
    temporary: Path
    cache: Path

    def environment(self) -> dict[str, str]:
        own = {"TMPDIR": str(self.temporary), "XDG_CACHE_HOME": str(self.cache), "CRASHES_TRIAL": str(self.root)}
        return {**os.environ, **PERSON, **own}

    def start(self, args: list[str], **options: Any) -> "subprocess.Popen[str]":
        pipes: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [self.claimant, *args, "--format", "json"]
        return subprocess.Popen(command, cwd=self.root, env=self.environment(), text=True, **pipes, **options)

    def run(self, *args: str) -> Any:
        """Its answer, or None if it could not run."""
        return answer(self.start(list(args)))

    def git(self, *args: str) -> str:
        done = subprocess.run(["git", *args], cwd=self.root, env=self.environment(), capture_output=True, text=True)
        return done.stdout

    def files(self) -> dict[str, str]:
        """All that a person would commit, and the fix on the branch."""
        listed = self.git("ls-files", "--cached", "--others", "--exclude-standard").splitlines()
        texts = {file: (self.root / file).read_text() for file in listed if (self.root / file).exists()}
        texts[BRANCH] = self.git("log", "--format=%s", "--patch", f"main..{BRANCH}", "--", "*.py")
        return {file: CHANCE.sub("", TIME.sub("", text)) for file, text in texts.items()}


@dataclass
class Scenario:
    name: str
    args: list[str]
    # Another command that writes at the same time.
    rival: list[str]
    template: Path

    def set_up(self, place: Place) -> None:
        shutil.rmtree(place.root, ignore_errors=True)
        shutil.copytree(self.template, place.root)
        shutil.rmtree(place.temporary, ignore_errors=True)
        place.temporary.mkdir(parents=True)


def answer(process: "subprocess.Popen[str]") -> Any:
    output, errors = process.communicate(timeout=300)
    if "panicked" in errors:
        raise AssertionError(f"it panicked: {errors}")
    return json.loads(output) if process.returncode in (0, 1) else None


def verdicts(report: Any) -> dict[str, bool]:
    """Each claim that a report supports or refutes, and each mutant that it says is noticed or missed."""
    report = report or {}
    claims = [it for it in report.get("claims", []) if it["stance"] in ("supported", "refuted")]
    mutants = [it for it in report.get("mutants", []) if it["outcome"] != "error"]
    return {
        **{f"{it['key']}::{it['name']}": it["stance"] == "supported" for it in claims},
        **{it["id"]: it["outcome"] in ("killed", "timeout") for it in mutants},
    }


def scenarios(place: Place, templates: Path) -> list[Scenario]:
    """Each starts from the repository as its command would find it."""
    found = []

    def add(name: str, args: str, rival: str) -> None:
        shutil.copytree(place.root, templates / name, ignore=shutil.ignore_patterns("cache"))
        found.append(Scenario(name, args.split(), rival.split(), templates / name))

    for file, text in FILES.items():
        (place.root / file).parent.mkdir(parents=True, exist_ok=True)
        (place.root / file).write_text(text)
    place.temporary.mkdir()
    place.git("init", "-qb", "main")
    place.run("verify")
    place.run("spec", "write")
    place.git("add", "-A")
    place.git("commit", "-qm", "Start")
    lock = "lock store.is_big"
    add("accept", "accept store.is_big::never --as historical --note Gone", lock)
    add("grade", "grade store.py", "grade store.py")
    add("baseline", "check --update-baseline", "check --update-baseline")

    (place.root / "b.claims.yaml").write_text(NEW_CLAIMS)
    add("verify", "verify", lock)
    (place.root / "b.claims.yaml").unlink()

    tests = place.root / "tests/test_store.py"
    tests.write_text(tests.read_text().replace("(3), 6", "(3), 2 * 3"))
    requirement = place.run("spec", "touched", "--since", "HEAD")["requirements"][0]["key"]
    key = place.run("spec", "touched", "--since", "HEAD", "--requirement", requirement)["scenarios"][0]["key"]
    review = f"spec review {key} --since HEAD --verdict gap --note Thin --by"
    place.run(*review.split(), "Ada")
    add("review", f"{review} Bo", f"{review} Cy")
    place.git("checkout", "tests")

    units = place.run("map")["units"]
    units_of = {it["files"][0]: it["id"] for it in units if "silent-failure" in str(it["reasons"])}
    place.run("roadmap", "edit", units_of["loose.py"], "--note", "First")
    approve = f"roadmap approve {units_of['loose.py']}"
    add("roadmap", approve, f"roadmap deny {units_of['store.py']} --reason Later")

    place.run(*approve.split())
    place.run("roadmap", "deny", "--pending", "--reason", "Later")
    place.run("roadmap", "sign-off")
    # A fix whose tests were killed is turned down, and only tried again on request.
    add("remediate", "remediate --provider mend --retry", "remediate --provider mend")
    return found
