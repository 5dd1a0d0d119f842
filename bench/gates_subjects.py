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
    Subject("aioquic", "1.2.0"),
    Subject("asyncpg", "0.30.0"),
    Subject("buildbot-worker", "4.2.1"),
    Subject("bumble", "0.0.204"),
    Subject("dvc", "3.59.0"),
    Subject("khal", "0.11.3"),
    Subject("kinto", "19.4.0"),
    Subject("nbconvert", "7.16.5"),
    Subject("papis", "0.14"),
    Subject("patroni", "4.0.4"),
    Subject("pdm", "2.22.2"),
    Subject("pymongo", "4.10.1"),
    Subject("pyqtgraph", "0.13.7"),
    Subject("pyramid", "2.0.2"),
    Subject("pyvisa", "1.14.1"),
    Subject("pyzmq", "26.2.0"),
    Subject("qutebrowser", "3.4.0"),
    Subject("rope", "1.13.0"),
    Subject("slixmpp", "1.8.6"),
    Subject("smbprotocol", "1.15.0"),
    Subject("toot", "0.47.1"),
    Subject("trac", "1.6"),
    Subject("vdirsyncer", "0.19.3"),
    Subject("barman", "3.12.1", gates=NEED_NO_TESTS),
    Subject("cassandra-driver", "3.29.2", gates=NEED_NO_TESTS),
    Subject("flexget", "3.13.5", gates=NEED_NO_TESTS),
    Subject("@plone/volto", "19.3.0", ("src",)),
    Subject("@wordpress/block-editor", "14.9.0", ("src",)),
    Subject("@wordpress/core-data", "7.14.0", ("src",)),
    Subject("abstract-level", "3.1.1", ("*.js", "lib", "test")),
    Subject("decap-cms-core", "3.5.0", ("src",)),
    Subject("loopback-datasource-juggler", "5.1.3", ("lib", "test")),
    Subject("smtp-server", "3.13.6", ("lib", "test")),
    Subject("stompit", "1.0.0", ("lib", "test")),
    Subject("terriajs", "8.7.11", ("lib", "test")),
    Subject("@aws-amplify/datastore", "3.14.7", ("src",), NEED_NO_TESTS),
    Subject("@finos/legend-application", "16.0.20", ("src",), NEED_NO_TESTS),
    Subject("@fluidframework/container-runtime", "2.12.0", ("src",), NEED_NO_TESTS),
    Subject("@platformatic/runtime", "2.30.0", ("lib",), NEED_NO_TESTS),
    Subject("@sanity/client", "6.24.1", ("src",), NEED_NO_TESTS),
    Subject("appium-xcuitest-driver", "7.35.1", ("lib",), NEED_NO_TESTS),
    Subject("detox", "20.32.0", ("src", "runners", "local-cli"), NEED_NO_TESTS),
    Subject("Haraka", "3.3.4", ("*.js", "outbound", "plugins"), NEED_NO_TESTS),
    Subject("irc-framework", "4.14.0", ("src",), NEED_NO_TESTS),
    Subject("modbus-serial", "8.0.25", ("*.js", "apis", "ports", "servers", "utils"), NEED_NO_TESTS),
    Subject("openmct", "4.2.0", ("src",), NEED_NO_TESTS),
    Subject("rxdb", "15.39.0", ("src",), NEED_NO_TESTS),
    Subject("sanity", "3.68.3", ("src",), NEED_NO_TESTS),
    Subject("ssb-db2", "8.1.0", ("*.js", "compat", "indexes", "operators"), NEED_NO_TESTS),
    Subject("stream-chat", "8.49.0", ("src",), NEED_NO_TESTS),
    Subject("twilio-video", "2.29.0", ("lib",), NEED_NO_TESTS),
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
