"""Seeds faults into copies of the subjects, and counts those that a new finding of the right gate points at."""

import random
import shutil
from collections import defaultdict
from pathlib import Path

from gates_faults import IN_TESTS, SEEDERS
from gates_precision import SEED
from gates_source import Edit, Fault, File, files
from gates_subjects import GATES, SUBJECTS, Finding, check

FAULTS = 10
LANGUAGES = ("python", "typescript")
# The gates of a round share a run. Each fault has its own files, and deleted tests get a round to themselves.
DELETE_TESTS = ("no-op-paths", "boundary-tests")
ROUNDS = [DELETE_TESTS, tuple(gate for gate in GATES if gate not in DELETE_TESTS)]
# The gates whose faults have the fewest sites choose their files first.
SCARCE = ("disposable-leak", "cover-the-mirror", "resource-leak", "no-op-paths")


def reported(findings: list[Finding], gate: str, fault: Fault) -> list[Finding]:
    where = gate, fault.file.subject.name, fault.file.path
    return [each for each in findings if (each.gate, each.project, each.file) == where]


def choose(gate: str, candidates: list[File], before: list[Finding], taken: set[File]) -> list[Fault]:
    """One fault in each of some files, both drawn by the seed, where the gate does not report already."""
    chosen: list[Fault] = []
    for file in random.Random(f"{SEED} {gate}").sample(candidates, len(candidates)):
        faults = [
            fault
            for fault in SEEDERS[gate](file)
            if taken.isdisjoint([file, *(edit.file for edit in fault.edits)])
            and not any(each.line in fault.place for each in reported(before, gate, fault))
        ]
        if faults:
            chosen.append(random.Random(f"{SEED} {gate} {file.path}").choice(faults))
            taken.update([file, *(edit.file for edit in chosen[-1].edits)])
        if len(chosen) == FAULTS:
            break
    return chosen


def seed(faults: list[Fault], copy: Path) -> None:
    edits: dict[Path, list[Edit]] = defaultdict(list)
    for fault in faults:
        root = fault.file.subject.root(copy)
        for file in fault.deleted:
            (root / file.path).unlink(missing_ok=True)
        for edit in fault.edits:
            edits[root / edit.file.path].append(edit)
    for path, changes in edits.items():
        content = path.read_bytes() if path.exists() else b""
        for edit in sorted(changes, key=lambda edit: edit.start, reverse=True):
            content = content[: edit.start] + edit.text.encode() + content[edit.end :]
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)


def is_caught(gate: str, fault: Fault, new: list[Finding]) -> bool:
    found = {each.line for each in reported(new, gate, fault)}
    return fault.innocent not in found and any(line in fault.place for line in found)


def report(claimant: str, folder: Path, before: list[Finding]) -> None:
    trees = {subject: files(subject, folder) for subject in SUBJECTS}
    known = {each.key for each in before}
    unparsed = {(each.project, each.file) for each in before if each.gate == "syntax-error"}
    results: dict[tuple[str, str], list[tuple[Fault, bool]]] = {}
    for number, gates in enumerate(ROUNDS):
        taken: set[File] = set()
        chosen: dict[tuple[str, str], list[Fault]] = {}
        for gate in sorted(gates, key=lambda gate: gate not in SCARCE):
            for language in LANGUAGES:
                subjects = [each for each in SUBJECTS if each.language == language and gate in each.gates]
                candidates = [file for subject in subjects for file in trees[subject][gate in IN_TESTS]]
                candidates = [file for file in candidates if (file.subject.name, file.path) not in unparsed]
                chosen[gate, language] = choose(gate, candidates, before, taken)
        faults = [fault for each in chosen.values() for fault in each]
        seeded = [subject for subject in SUBJECTS if any(fault.file.subject == subject for fault in faults)]
        copy = folder / f"round-{number}"
        shutil.rmtree(copy, ignore_errors=True)
        for subject in seeded:
            shutil.copytree(subject.root(folder), subject.root(copy), symlinks=True)
        seed(faults, copy)
        new = [each for each in check(claimant, copy, seeded) if each.key not in known]
        broken = [each for each in new if each.gate == "syntax-error"]
        assert not broken, f"a seeded fault does not parse: {broken}"
        for (gate, language), each in chosen.items():
            results[gate, language] = [(fault, is_caught(gate, fault, new)) for fault in each]

    print("| Gate | Python | TypeScript and JavaScript |\n|---|---|---|")
    for gate in GATES:
        outcomes = [[caught for _, caught in results[gate, language]] for language in LANGUAGES]
        print(
            f"| `{gate}` |", " | ".join(f"{sum(each)} of {len(each)}" if each else "no site" for each in outcomes), "|"
        )
    print()
    for (gate, _), judged in results.items():
        for fault in (fault for fault, caught in judged if not caught):
            print(f"missed: {gate} {fault.file.subject.name} {fault.file.path}:{fault.place[0]} {fault.kind}")
