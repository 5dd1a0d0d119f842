"""Kills claimant and its runners, runs two at once, fills the disk and damages the cache, and counts what survives.

After each fault every file is as it was or as it should become, no verdict is wrong, and the next run finishes the
work and leaves nothing behind. It needs Linux, and signals only processes that it started.
"""

import argparse
import contextlib
import os
import random
import re
import resource
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from crashes_project import Place, Scenario, answer, scenarios, verdicts

VICTIMS = ("claimant, SIGKILL", "claimant, SIGTERM", "claimant and all its children", "a runner")
DAMAGE: dict[str, Callable[[bytes], bytes]] = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "one byte changed": lambda content: content[:-9] + bytes(byte ^ 1 for byte in content[-9:-8]) + content[-8:],
}
CACHED = (["verify"], ["grade", "store.py"], ["check"], ["map"])
LARGEST_DISK = 64 << 20
PAGE = 4096


@dataclass
class Reference:
    """What a scenario does when nothing goes wrong."""

    scenario: Scenario
    before: dict[str, str]
    after: dict[str, str]
    verdicts: dict[str, bool]
    seconds: float


def rehearse(scenario: Scenario, place: Place) -> Reference:
    scenario.set_up(place)
    before, started = place.files(), time.perf_counter()
    report = place.run(*scenario.args)
    seconds = time.perf_counter() - started
    assert report and (verdicts(report) or place.files() != before), f"{scenario.name} does nothing: {report}"
    return Reference(scenario, before, place.files(), verdicts(report), seconds)


def processes(place: Place) -> dict[int, str]:
    """Those that the trial has started, however far down, with their command lines."""
    found, mark = {}, f"CRASHES_TRIAL={place.root}".encode()
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if mark in (folder / "environ").read_bytes().split(b"\0"):
                found[int(folder.name)] = (folder / "cmdline").read_text()
    return found


def wait_for_quiet(place: Place) -> None:
    deadline = time.monotonic() + 20
    while left := processes(place):
        assert time.monotonic() < deadline, f"processes are left: {left}"
        time.sleep(0.01)


def same(files: dict[str, str], expected: dict[str, str]) -> None:
    wrong = {file: files.get(file) for file in files.keys() | expected.keys() if files.get(file) != expected.get(file)}
    assert not wrong, f"files are wrong: {wrong}"


def recover(place: Place, reference: Reference, report: Any, may_record: bool = False) -> None:
    """Judges the state after a fault, and after the next run. `may_record` lets the fault be put on record."""
    wait_for_quiet(place)
    assert verdicts(report).items() <= reference.verdicts.items(), f"a verdict is wrong: {report}"
    files = {file: text for file, text in place.files().items() if not file.endswith(".draft")}
    assert files.keys() >= reference.before.keys(), "a file is lost"
    if not may_record:
        changed = {file: text for file, text in files.items() if text != reference.before.get(file)}
        same(changed, {file: text for file, text in reference.after.items() if file in changed})
    if files != reference.after or reference.verdicts:
        report = place.run(*reference.scenario.args)
        assert report and verdicts(report) == reference.verdicts, f"the next run is wrong: {report}"
    same(place.files(), reference.after)
    if any(place.temporary.iterdir()):
        place.run("try", "store.double", "f(1) == 2")
    wait_for_quiet(place)
    left = [*place.temporary.iterdir(), *place.root.glob(".git/worktrees/*"), *place.root.glob(".git/**/*.lock")]
    assert not left, f"left behind: {left}"


def kill(place: Place, reference: Reference, victim: str, chance: random.Random) -> None:
    """Tries earlier moments until there is something to kill."""
    for attempt in range(1, 30):
        reference.scenario.set_up(place)
        process = place.start(reference.scenario.args)
        time.sleep(chance.random() * reference.seconds / (1 + attempt // 4))
        running = processes(place)
        runners = sorted(pid for pid, line in running.items() if re.match(r"[^\0]*(python|node)", line))
        doomed = [process.pid] if process.pid in running else []
        if victim == "a runner":
            doomed = chance.sample(runners, min(1, len(runners)))
        elif "children" in victim:
            doomed = doomed and sorted(running, reverse=True)
        for pid in doomed:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM if "SIGTERM" in victim else signal.SIGKILL)
        report = answer(process)
        if doomed:
            return recover(place, reference, report, may_record=victim == "a runner")
    raise AssertionError("there was never anything to kill")


def race(place: Place, reference: Reference, chance: random.Random) -> None:
    """Two commands at once do what they do in turn."""
    scenario, outcomes = reference.scenario, []
    for order in (scenario.args, scenario.rival), (scenario.rival, scenario.args):
        scenario.set_up(place)
        for args in order:
            place.run(*args)
        outcomes.append(place.files())
    scenario.set_up(place)
    first = place.start(scenario.args)
    time.sleep(chance.random() ** 4 * reference.seconds)
    second = place.start(scenario.rival)
    reports = answer(first), answer(second)
    assert all(reports) and verdicts(reports[0]) == reference.verdicts, f"one failed: {reports}"
    same(place.files(), outcomes[place.files() == outcomes[1]])
    assert not any(place.temporary.iterdir()), "a temporary folder is left"


def fill(place: Place, reference: Reference, disk: Path, part: str, room: int) -> None:
    """Puts one of the trial's folders on the disk, which has `room` bytes left."""
    moved: dict[str, Any] = {part: disk / part}
    place = replace(place, **moved)
    try:
        reference.scenario.set_up(place)
        (disk / "filler").write_bytes(bytes(max(0, shutil.disk_usage(disk).free - room)))
        report = place.run(*reference.scenario.args)
        (disk / "filler").unlink()
        recover(place, reference, report, may_record=part != "root")
    finally:
        shutil.rmtree(disk / part, ignore_errors=True)


def cap(place: Place, reference: Reference, size: int) -> None:
    """No file can grow past `size`, wherever it is."""

    def limit() -> None:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    reference.scenario.set_up(place)
    recover(place, reference, answer(place.start(reference.scenario.args, preexec_fn=limit)), may_record=True)


def cache_faults(place: Place, scenario: Scenario) -> Iterator[tuple[str, Callable[[], None]]]:
    """Each kind of file in the project's cache and the user's, with each damage."""

    def results() -> Any:
        verify, grade, check, atlas = (place.run(*args) or {} for args in CACHED)
        return verdicts(verify), verdicts(grade), check.get("findings"), [it["id"] for it in atlas.get("units", [])]

    def damage(files: list[Path], how: str) -> None:
        for file in filter(Path.exists, files):
            if how == "deleted":
                file.unlink()
            else:
                file.write_bytes(DAMAGE[how](file.read_bytes()))
        if files[0].is_relative_to(place.cache):
            shutil.rmtree(place.root / ".claimant/cache")
        try:
            assert (found := results()) == expected, f"the results changed: {found}"
            same(place.files(), after)
        except AssertionError:
            shutil.rmtree(place.cache)
            raise

    scenario.set_up(place)
    expected, after = results(), place.files()
    kinds: dict[str, list[Path]] = {}
    for file in sorted(filter(Path.is_file, [*place.root.glob(".claimant/cache/**/*"), *place.cache.rglob("*")])):
        is_shared = file.is_relative_to(place.cache)
        kind = f"{file.relative_to(place.cache).parts[1]} {file.suffix}" if is_shared else file.name
        kinds.setdefault(kind, []).append(file)
    for kind, files in kinds.items():
        for how in [*DAMAGE, "deleted"]:
            yield f"{kind}, {how}", partial(damage, files, how)


def faults(place: Place, options: argparse.Namespace) -> Iterator[tuple[str, str, Callable[[], None]]]:
    """Each with its kind and its name."""
    chance, found = random.Random(options.seed), scenarios(place, place.root.with_name("templates"))
    references = [rehearse(it, place) for it in found if it.name in (options.command or [it.name])]
    pairs = [
        (reference, victim)
        for reference in references
        for victim in VICTIMS
        if victim != "a runner" or reference.scenario.name in ("verify", "grade", "remediate")
    ]
    for at in range(options.kills):
        reference, victim = pairs[at % len(pairs)]
        yield f"kill {victim}", reference.scenario.name, partial(kill, place, reference, victim, chance)
    for reference in references:
        name = reference.scenario.name
        yield "two at once", name, partial(race, place, reference, chance)
        for size in 0, 300, 2000:
            yield "file size limit", f"{name}, {size} bytes", partial(cap, place, reference, size)
        for part in ("root", "temporary", "cache") if options.disk else ():
            for room in 0, chance.randrange(1, 6) * PAGE, chance.randrange(6, 40) * PAGE:
                trial = partial(fill, place, reference, options.disk, part, room)
                yield "full disk", f"{name}, {part}, {room} bytes", trial
    for name, damage in cache_faults(place, found[0]):
        yield "damaged cache", name, damage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claimant", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="try the kinds of fault whose name holds this")
    parser.add_argument("--command", action="append", help="try this command alone; may be repeated")
    parser.add_argument("--disk", type=Path, help="an empty file system of up to 64 MB, which is filled")
    options = parser.parse_args()
    if options.disk and shutil.disk_usage(options.disk).total > LARGEST_DISK:
        parser.error("that disk is too large to fill; mount one: mount -t tmpfs -o size=8m tmpfs FOLDER")

    tried, survived = Counter[str](), Counter[str]()
    # After an interrupt it counts the trials that have ended.
    with contextlib.suppress(KeyboardInterrupt), tempfile.TemporaryDirectory() as folder:
        top = Path(folder).resolve()
        place = Place(options.claimant, top / "shop", top / "temporary", top / "cache")
        for kind, name, trial in faults(place, options):
            if options.only in kind:
                try:
                    trial()
                    survived[kind] += 1
                except AssertionError as loss:
                    print(f"LOST {kind}: {name}: {str(loss)[:1500]}", flush=True)
                tried[kind] += 1
    print("| Fault | Tried | Survived |\n|---|---|---|")
    for kind, count in tried.items():
        print(f"| {kind} | {count} | {survived[kind]} |")
    sys.exit(not tried or tried != survived)


if __name__ == "__main__":
    main()
