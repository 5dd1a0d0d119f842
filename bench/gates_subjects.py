"""The published projects that the gates are measured on, and the findings of `check` in them."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
TOOLS = ["unearth==0.17.5", "tree-sitter==0.25.2", "tree-sitter-python==0.25.0", "tree-sitter-typescript==0.23.2"]
# These alone also run on the packages that ship without their tests.
NEED_NO_TESTS = (
    "silent-failure",
    "vestigial",
    "dead-branch",
    "cover-the-mirror",
    "disposable-leak",
    "cohesion",
    "resource-leak",
)
GATES = ("no-op-paths", "boundary-tests", "trace-requirements", "pin-values", *NEED_NO_TESTS)


@dataclass(frozen=True)
class Subject:
    name: str
    version: str
    # What to keep of an npm package: its source as it was written, and its tests. An sdist is kept whole.
    kept: tuple[str, ...] = ()
    gates: tuple[str, ...] = GATES

    @property
    def language(self) -> str:
        return "typescript" if self.kept else "python"

    def root(self, folder: Path) -> Path:
        return folder / "subjects" / self.name.replace("/", "-")


SUBJECTS = [
    Subject("aiomysql", "0.2.0"),
    Subject("ansible-runner", "2.4.0"),
    Subject("b2sdk", "2.7.0", gates=NEED_NO_TESTS),
    Subject("imapclient", "3.0.1"),
    Subject("jira", "3.8.0", gates=NEED_NO_TESTS),
    Subject("kazoo", "2.10.0"),
    Subject("molecule", "24.12.0"),
    Subject("pymemcache", "4.0.0"),
    Subject("pyro5", "5.15"),
    Subject("python-can", "4.5.0"),
    Subject("qtconsole", "5.6.1"),
    Subject("rpyc", "6.0.1", gates=NEED_NO_TESTS),
    Subject("tmuxp", "1.50.1"),
    Subject("urwid", "2.6.16"),
    Subject("wsgidav", "4.3.3"),
    Subject("zeo", "6.0.0"),
    Subject("@openmrs/esm-react-utils", "5.8.1", ("src",)),
    Subject("@patternfly/react-topology", "5.4.1", ("src",)),
    Subject("@redocly/cli", "1.25.15", ("src",)),
    Subject("@webex/webex-core", "3.7.0", ("src", "test")),
    Subject("fastify-cli", "7.1.0", ("*.js", "lib", "test")),
    Subject("imapflow", "1.0.171", ("lib", "test")),
    Subject("jssip", "3.10.1", ("lib", "test")),
    Subject("ra-core", "4.16.20", ("src",)),
    Subject("sprotty", "1.3.0", ("src",)),
    Subject("@electron-forge/core", "7.4.0", ("src",), NEED_NO_TESTS),
    Subject("@temporalio/worker", "1.11.6", ("src",), NEED_NO_TESTS),
    Subject("leaflet", "1.9.4", ("src",), NEED_NO_TESTS),
    Subject("rhea", "3.0.3", ("lib",), NEED_NO_TESTS),
    Subject("testem", "3.15.2", ("lib",), NEED_NO_TESTS),
]


@dataclass(frozen=True)
class Finding:
    project: str
    version: str
    file: str
    line: int
    gate: str
    fingerprint: str
    message: str

    @property
    def key(self) -> tuple[str, str]:
        return self.project, self.fingerprint


def run(command: list[str], folder: Path, codes: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode in codes, (command, folder, done.stderr)
    return done.stdout


def download(subject: Subject, folder: Path) -> None:
    """Unpacks it, and runs none of its code, as `pip download` would."""
    root, scratch = subject.root(folder), subject.root(folder / "downloads")
    if root.exists():
        return
    scratch.mkdir(parents=True, exist_ok=True)
    if subject.language == "python":
        unearth = ["env", f"PYTHONPATH={folder / 'tools'}", sys.executable, "-m", "unearth", "--no-binary"]
        answer = run([*unearth, "--download", str(scratch), f"{subject.name}=={subject.version}"], scratch)
        unpacked = Path(json.loads(answer)["local_path"])
    else:
        archive = run(["npm", "pack", "--ignore-scripts", f"{subject.name}@{subject.version}"], scratch).strip()
        # The archive's one folder may have any name.
        tar = ["tar", "xzf", archive, "--transform=s,^[^/]*,package,S", "--wildcards", "--no-wildcards-match-slash"]
        run([*tar, *(f"*/{path}" for path in ("package.json", *subject.kept))], scratch)
        unpacked = scratch / "package"
    shutil.move(unpacked, root)


def install(folder: Path) -> None:
    (folder / "subjects").mkdir(parents=True, exist_ok=True)
    pip = [str(BENCH.parent / "tools/.venv/bin/uv"), "pip", "install", "--python", sys.executable]
    run([*pip, "--target", "tools", *TOOLS], folder)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda subject: download(subject, folder), SUBJECTS))


def check(claimant: str, folder: Path, subjects: list[Subject]) -> list[Finding]:
    def check_one(subject: Subject) -> list[Finding]:
        flags = [f"--gate={gate}" for gate in subject.gates]
        report = json.loads(run([claimant, "check", "--format", "json", *flags], subject.root(folder), codes=(0, 1)))
        fields = ("file", "line", "gate", "fingerprint", "message")
        return [Finding(subject.name, subject.version, *(each[name] for name in fields)) for each in report["findings"]]

    return [finding for subject in subjects for finding in check_one(subject)]
