"""Draws each gate's sample of findings, and joins it with the committed labels."""

import hashlib
import json
from collections import Counter

from gates_subjects import BENCH, GATES, Finding

SEED = 1
SAMPLE = 20
LABELS = BENCH / "gates/model-labelled.jsonl"
VERDICTS = ("real", "trivial", "false", "unlabelled")


def capped(findings: list[Finding], most: int) -> list[Finding]:
    """The lowest by a seeded hash, with at most so many from one project."""
    given: Counter[str] = Counter()
    drawn: list[Finding] = []
    for each in sorted(findings, key=lambda each: hashlib.sha256(f"{SEED} {each.key}".encode()).digest()):
        given[each.project] += 1
        if given[each.project] <= most:
            drawn.append(each)
    return drawn[:SAMPLE]


def sample(findings: list[Finding]) -> list[Finding]:
    """No project gives more than a third of it, unless fewer than three have findings."""
    for most in range(SAMPLE // 3, 0, -1):
        drawn = capped(findings, most)
        if all(3 * count <= len(drawn) for count in Counter(each.project for each in drawn).values()):
            return drawn
    return capped(findings, SAMPLE)


def report(findings: list[Finding]) -> None:
    rows = map(json.loads, LABELS.read_text(encoding="utf-8").splitlines())
    labels = {(row["project"], row["fingerprint"]): row["label"] for row in rows}
    unlabelled: list[Finding] = []
    print("| Gate | Findings | Sample | Real | Trivial | False | Unlabelled | Precision |\n" + "|---" * 8 + "|")
    for gate in GATES:
        found = [each for each in findings if each.gate == gate]
        drawn = sample(found)
        counts = Counter(labels.get(each.key, "unlabelled") for each in drawn)
        unlabelled += [each for each in drawn if each.key not in labels]
        precision = f"{counts['real'] / len(drawn):.0%}" if drawn and not counts["unlabelled"] else "unknown"
        cells = [f"`{gate}`", len(found), len(drawn), *(counts[verdict] for verdict in VERDICTS), precision]
        print("|", " | ".join(map(str, cells)), "|")
    print()
    for each in unlabelled:
        print(f"unlabelled: {each.gate} {each.project} {each.file}:{each.line} {each.fingerprint} {each.message}")
    for project, fingerprint in sorted(labels.keys() - {each.key for each in findings}):
        print(f"labelled {labels[project, fingerprint]}, and no longer reported: {project} {fingerprint}")
