"""A subject's files as syntax trees, and the edits that seed a fault in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from gates_subjects import Subject

# A tree-sitter node. The benchmark installs tree-sitter for its own run, so it is not there to be type-checked.
Node = Any
FUNCTIONS = {
    "python": ("function_definition",),
    "typescript": ("function_declaration", "function_expression", "method_definition", "arrow_function"),
}
SUFFIXES = {"python": (".py",), "typescript": (".ts", ".tsx", ".js")}
TEST = re.compile(r"(^|/)(t|_?tests?|__tests__|testing|testsuite|ropetest)/|\.(test|spec)\.|tests?\.py$")
NOT_SHIPPED = re.compile(
    r"(^|/)(\.\w+|docs|examples|demos|extras|maint|sites|benchmarks|_?vendor|node_modules|fixtures)/|\.d\.ts$"
)


@cache
def grammar(suffix: str) -> Any:
    if suffix == ".py":
        return import_module("tree_sitter").Language(import_module("tree_sitter_python").language())
    typescript = import_module("tree_sitter_typescript")
    dialect = typescript.language_typescript() if suffix == ".ts" else typescript.language_tsx()
    return import_module("tree_sitter").Language(dialect)


@cache
def query(suffix: str, kinds: tuple[str, ...]) -> Any:
    return import_module("tree_sitter").Query(grammar(suffix), " ".join(f"({kind}) @node" for kind in kinds))


def text(node: Node) -> str:
    return node.text.decode() if node else ""


def part(node: Node, name: str) -> Node:
    return node.child_by_field_name(name)


def children(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def lines(node: Node) -> range:
    return range(node.start_point[0] + 1, node.end_point[0] + 2)


def mentions(source: str, word: str) -> bool:
    return word in source and re.search(rf"(?<!\w){re.escape(word)}(?!\w)", source) is not None


@dataclass(eq=False)
class File:
    subject: Subject
    root: Path
    path: str
    tests: list["File"] = field(repr=False)
    sources: list["File"] = field(repr=False)

    @cached_property
    def content(self) -> bytes:
        return (self.root / self.path).read_bytes()

    @cached_property
    def text(self) -> str:
        return self.content.decode(errors="replace")

    @cached_property
    def tree(self) -> Node:
        return import_module("tree_sitter").Parser(grammar(Path(self.path).suffix)).parse(self.content).root_node

    @property
    def is_python(self) -> bool:
        return self.subject.language == "python"

    def find(self, *kinds: str, within: Node = None) -> list[Node]:
        cursor = import_module("tree_sitter").QueryCursor(query(Path(self.path).suffix, kinds))
        nodes = cursor.captures(within or self.tree).get("node", [])
        return sorted(nodes, key=lambda node: (node.start_byte, node.end_byte))

    def functions(self) -> list[Node]:
        return self.find(*FUNCTIONS[self.subject.language])

    def calls(self, within: Node = None) -> list[Node]:
        return self.find("call" if self.is_python else "call_expression", within=within)

    def function_around(self, node: Node) -> Node:
        while node and node.type not in FUNCTIONS[self.subject.language]:
            node = node.parent
        return node


def files(subject: Subject, folder: Path) -> tuple[list[File], list[File]]:
    """Its source files and its test files."""
    root = subject.root(folder)
    sources: list[File] = []
    tests: list[File] = []
    for path in sorted(str(each.relative_to(root)) for each in root.rglob("*") if each.is_file()):
        if path.endswith(SUFFIXES[subject.language]) and not NOT_SHIPPED.search(path):
            (tests if TEST.search(path) else sources).append(File(subject, root, path, tests, sources))
    return sources, tests


@dataclass(frozen=True)
class Edit:
    file: File
    start: int
    end: int
    text: str


def replace(file: File, node: Node, replacement: str) -> Edit:
    """Padded to as many lines as it replaces, so that nothing else in the file moves."""
    padding = "\n" * (len(lines(node)) - 1 - replacement.count("\n"))
    return Edit(file, node.start_byte, node.end_byte, replacement + padding)


@dataclass(frozen=True)
class Fault:
    kind: str
    file: File
    # The lines, after the edits, on one of which the gate must report.
    place: Sequence[int]
    edits: list[Edit] = field(default_factory=list)
    deleted: list[File] = field(default_factory=list)
    # A line of the same file that is not at fault, and on which the gate must not report.
    innocent: int | None = None
