"""Runs the benchmarks that docs/speed.md names, puts what they print there, and draws its chart."""

import argparse
import re
import shlex
import subprocess
import sys
from html import escape
from pathlib import Path

BENCH = Path(__file__).resolve().parent
PAGE, CHART = BENCH.parent / "docs/speed.md", BENCH.parent / "docs/speed.svg"
BLOCK = re.compile(r"<!-- bench (?P<command>.+?) -->\n(?P<output>.*?)<!-- end -->", re.DOTALL)

# A label, a target, a benchmark and how one of its rows starts. The bar is the first ratio in that row.
BARS = [
    ("verify, Python: pytest with Hypothesis", 2, "verify", "python | 15 "),
    ("verify, TypeScript: vitest with fast-check", 2, "verify", "typescript | 15 "),
    ("verify, TypeScript in one file: vitest with fast-check", 2, "verify", "typescript | 1 "),
    ("grade, inflection: mutmut", 4, "grade_python", "inflection "),
    ("grade, semver: mutmut", 4, "grade_python", "semver "),
    ("grade, zod: Stryker", 4, "grade_typescript", "zod"),
    ("grade --by claims: the same properties as tests", 10, "grade_claims", "properties"),
    ("ci with a restored cache: without it", 10, "ci", "5,000 "),
]
LABELS, UNIT, ROW = 380, 22, 28


def rerun(block: re.Match[str], claimant: str, only: list[str]) -> str:
    name, *arguments = shlex.split(block["command"])
    if only and not set(only) & {name, *arguments}:
        return block[0]
    print(f"running {block['command']}", file=sys.stderr)
    command = [sys.executable, str(BENCH / f"{name}.py"), claimant, *arguments]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return f"<!-- bench {block['command']} -->\n\n{output.strip()}\n\n<!-- end -->"


def ratio(page: str, benchmark: str, row: str) -> float:
    outputs = "".join(it["output"] for it in BLOCK.finditer(page) if it["command"].split()[0] == benchmark)
    found = re.search(rf"^\| {re.escape(row)}.*?([\d.]+)x\b", outputs, re.MULTILINE)
    assert found, f"{benchmark} has no ratio for {row}"
    return float(found[1])


def chart(page: str) -> str:
    bars = [(label, target, ratio(page, benchmark, row)) for label, target, benchmark, row in BARS]
    width = LABELS + UNIT * max(max(target, times) for _, target, times in bars) + 60
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{ROW * (len(bars) + 2)}"'
        ' font-family="sans-serif" font-size="13" fill="#1f2328">',
        '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
        '<text x="12" y="22" font-weight="bold">How many times as fast as the peer. A line marks each target.</text>',
    ]
    for row, (label, target, times) in enumerate(bars, 1):
        top, colour = ROW * row + 12, "#2f7d5b" if times >= target else "#d98a2b"
        parts += [
            f'<text x="{LABELS - 10}" y="{top + 14}" text-anchor="end">{escape(label)}</text>',
            f'<rect x="{LABELS}" y="{top}" width="{UNIT * times:.0f}" height="18" fill="{colour}"/>',
            f'<rect x="{LABELS + UNIT * target}" y="{top - 3}" width="2" height="24"/>',
            f'<text x="{LABELS + UNIT * max(times, target) + 8:.0f}" y="{top + 14}">{times:g}x</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claimant")
    parser.add_argument("only", nargs="*", metavar="NAME", help="run only these benchmarks, or these scenes of `scale`")
    args = parser.parse_args()
    for block in BLOCK.finditer(PAGE.read_text()):
        fresh = rerun(block, args.claimant, args.only)
        PAGE.write_text(PAGE.read_text().replace(block[0], fresh))
    CHART.write_text(chart(PAGE.read_text()))


if __name__ == "__main__":
    main()
