"""Times `claimant spec check` beside ProofSpec's `check`, on the same generated tests."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PEER = "proofspec@0.1.0"
PER_FILE = 4
PER_CAPABILITY = 20

TEST = """
// Requirement: {requirement}
// Scenario: An order of {number} items is totalled
// GIVEN a cart that holds {number} items at one price, and a customer who has
//       no discount of any kind
// WHEN the cart is totalled
// THEN the total is the price times the count, and the cart is left as it was
it('totals {number} items', async () => {{
  const cart = await makeCart({{
    customer: {{ name: 'Ada', discounts: [] }},
    lines: [
      {{ sku: 'tea', price: 250, count: {number} }},
      {{ sku: 'sample', price: 0, count: 1 }},
    ],
  }})

  const receipt = total(cart, {{ currency: 'EUR' }})

  expect(receipt.cents).toBe(250 * {number})
  expect(receipt.lines.map(line => line.sku)).toEqual(['tea', 'sample'])
  expect(cart.lines).toHaveLength(2)
}})
"""
HEADER = """import {{ expect, it }} from 'vitest'
import {{ makeCart, total }} from '../../src/cart.ts'

// Capability: {capability}
"""


def write_project(root: Path, scenarios: int) -> None:
    """Shaped like ProofSpec's own tests: a file and a requirement for every few scenarios."""
    (root / "specs").mkdir(parents=True)
    for first in range(0, scenarios, PER_FILE):
        capability, requirement = f"area{first // PER_CAPABILITY}", f"Totals from {first} add up"
        numbers = range(first, min(first + PER_FILE, scenarios))
        tests = "".join(TEST.format(requirement=requirement, number=number) for number in numbers)
        folder = root / "tests" / capability
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"from{first}.test.ts").write_text(HEADER.format(capability=capability) + tests)
        with (root / "specs" / f"{capability}.md").open("a") as spec:
            spec.write(f"### Requirement: {requirement}\n\nThe cart SHALL sum its lines.\n\n")


def find_peer(built: Path | None, folder: Path) -> list[str] | None:
    if built is None:
        install = ["npm", "install", "--ignore-scripts", "--silent", "--prefix", str(folder), PEER]
        if subprocess.run(install, check=False, capture_output=True).returncode != 0:
            print(f"npm cannot install {PEER}; name a built checkout with --peer DIR", file=sys.stderr)
            return None
        built = folder / "node_modules/proofspec"
    return ["node", str(built.resolve() / "dist/cli/main.js")]


def median_seconds(command: list[str], root: Path, runs: int) -> float:
    def once() -> float:
        started = time.perf_counter()
        output = subprocess.run(command, cwd=root, check=True, capture_output=True, text=True).stdout
        assert output == "pass\n", output
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(runs))


def measure(claimant: list[str], peer: list[str] | None, root: Path, runs: int) -> list[str]:
    answer = subprocess.run([*claimant, "check", "--tree", "--json"], cwd=root, check=True, capture_output=True)
    scenarios = json.loads(answer.stdout)["totals"]["proven"]
    ours = median_seconds([*claimant, "check"], root, runs)
    cells = [f"{scenarios:,}", f"{ours * 1000:.0f} ms", f"{ours * 1e6 / scenarios:.0f} µs"]
    if peer is None:
        return [*cells, "", ""]
    theirs = median_seconds([*peer, "check"], root, runs)
    return [*cells, f"{theirs * 1000:.0f} ms", f"{theirs / ours:.1f}x"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claimant", type=Path)
    parser.add_argument("--peer", type=Path, help="a built checkout of ProofSpec, whose own spec is timed too")
    parser.add_argument("--scenarios", type=int, nargs="+", default=[110, 1000, 10000])
    parser.add_argument("--runs", type=int, default=7)
    args = parser.parse_args()
    claimant = [str(args.claimant.resolve()), "spec"]
    with tempfile.TemporaryDirectory() as folder:
        peer = find_peer(args.peer, Path(folder, "peer"))
        subjects = [("ProofSpec's own", args.peer)] if args.peer else []
        for scenarios in args.scenarios:
            root = Path(folder, str(scenarios))
            write_project(root, scenarios)
            subprocess.run([*claimant, "write"], cwd=root, check=True, capture_output=True)
            subjects.append(("generated", root))
        print("| Tests | Scenarios | claimant | Each | ProofSpec | Ratio |")
        print("|---|---|---|---|---|---|")
        for name, root in subjects:
            print("|", " | ".join([name, *measure(claimant, peer, root, args.runs)]), "|", flush=True)


if __name__ == "__main__":
    main()
