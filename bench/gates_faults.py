"""For each gate, the places in a file where a mechanical edit makes the fault that the gate names."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from gates_source import Edit, Fault, File, Node, children, lines, mentions, part, replace, text

Faults = Iterator[Fault]
REPORTS = re.compile(r"\b(raise|throw|reject|warn|warning|error|exception|critical|emit)\b")
BROAD_HANDLER = re.compile(r"except\s*:|except[^:]*\b(Exception|BaseException|OSError|IOError)\b")
SIMPLE_GUARD = re.compile(r"(not |!)?\w+|\w+ (is|is not|[=!]==?|[<>]=?) (-?\d+|None|null|undefined|'\w*'|\"\w*\")")
EXITS = {"return_statement", "raise_statement", "throw_statement"}
HANDLE = re.compile(
    r"\b(f?d?open|openSync|socket|Popen|spawn|connect|create_connection|createConnection|createServer|"
    r"create(Read|Write)Stream|\w*TemporaryFile|ZipFile|GzipFile|\w*Pool|\w*PoolExecutor)$"
)
CLOSES = "close|end|destroy|kill|terminate|shutdown"
ENDS_ITSELF = re.compile(r"\b(take\w*|first|timer)\(|\.on(Did)?Dispose$")
CLEANUP = re.compile(r"prune|evict|expire|purge|clean|sweep|stale|trim|(^|_)gc", re.IGNORECASE)
REMOVAL = re.compile(r"\b(del|delete) |\.(pop|popitem|popleft|shift|splice|remove|delete|discard|unlink|rmtree)\(")
EQUALITIES = {"assertEqual", "equal", "strictEqual", "deepEqual", "deepStrictEqual", "same", "strictSame"}
MATCHERS = re.compile(r"(expect\(.*\))\.(toBe|toEqual|toStrictEqual|to\.equal|to\.eql|eql|equal)", re.DOTALL)
ASSERTION = re.compile(r"assert|expect|raises|warns|fail|throws|^t\.(?!plan|end|teardown|after)", re.IGNORECASE)
# Against these, a test of truthiness is no weaker, or is simply wrong.
NOT_A_VALUE = {"True", "False", "None", "true", "false", "null", "undefined", "0", "[]", "{}", "''", '""'}


def callee(call: Node) -> str:
    return text(part(call, "function"))


def arguments(call: Node) -> list[Node]:
    return children(part(call, "arguments"))


def statements(file: File, pattern: str, within: Node = None) -> list[Node]:
    return [node for node in file.find("expression_statement", within=within) if re.match(pattern, text(node))]


def drop(file: File, nodes: list[Node]) -> list[Edit]:
    return [replace(file, node, "pass" if file.is_python else "{}") for node in nodes]


def bindings(file: File) -> Iterator[tuple[Node, str, Node]]:
    """Each assignment or declaration, with its target and its value."""
    for node in file.find(*(["assignment"] if file.is_python else ["assignment_expression", "variable_declarator"])):
        value = part(node, "right") or part(node, "value")
        if value and value.type in ("await", "await_expression"):
            value = children(value)[0]
        if value:
            yield node, text(part(node, "left") or part(node, "name")), value


def is_call(node: Node) -> bool:
    return node.type in ("call", "call_expression")


def silent_failure(file: File) -> Faults:
    for handler in file.find("except_clause" if file.is_python else "catch_clause"):
        body = children(handler)[-1]
        if re.search(r"\b(import|require)\b", text(part(handler.parent, "body"))):
            continue
        if REPORTS.search(text(body)) and (not file.is_python or BROAD_HANDLER.match(text(handler))):
            empty, default = (": pass", ": return None") if file.is_python else ("{}", "{ return null }")
            # From the colon, so that a comment on the old body goes with it.
            start = next(child for child in handler.children if child.type == ":") if file.is_python else body
            for kind, new in [("empty a handler", empty), ("return a default", default)]:
                if new == empty or file.function_around(handler):
                    edit = Edit(file, start.start_byte, handler.end_byte, new)
                    yield Fault(kind, file, range(lines(handler.parent).start, lines(start).start + 1), [edit])


def resource_leak(file: File) -> Faults:
    for block in file.find("with_statement") if file.is_python else []:
        header = re.match(r"with (([\w.]+)\(.*\)) as (\w+):\n", text(block))
        if header and HANDLE.search(header[2]) and " as " not in header[1] and file.function_around(block):
            body = re.sub(r"(?m)^    ", "", text(block)[header.end() :])
            edit = replace(file, block, f"{header[3]} = {header[1]}\n{body}")
            yield Fault("unwrap a `with`", file, lines(block), [edit])
    for node, name, value in bindings(file):
        function = file.function_around(node)
        if function and name.isidentifier() and is_call(value) and HANDLE.search(callee(value)):
            closes = statements(file, rf"(await )?({name}\.({CLOSES})\(|(os|fs)\.close(Sync)?\({name}\b)", function)
            # A pipe ends the streams that it joins.
            is_handed_on = rf"return {name}\b|= {name}\b(?!\.)|pipe(line)?\([^;]*?\b{name}\b|{name}\.pipe\("
            if closes and not re.search(is_handed_on, text(function)):
                yield Fault("drop a close", file, lines(node), drop(file, closes))


def cover_the_mirror(file: File) -> Faults:
    for node, name, value in bindings(file):
        if is_call(value) and re.match(r"(self|this)\.", name):
            held = re.escape(name)
            if callee(value).endswith("setInterval"):
                releases = statements(file, rf"[\w.]*clearInterval\({held}\)")
            else:
                is_handle = HANDLE.search(callee(value))
                releases = statements(file, rf"(await )?{held}\??\.({CLOSES})\(") if is_handle else []
            if releases:
                yield Fault("drop a field's release", file, lines(node), drop(file, releases))
    for call in file.calls():
        owner, _, verb = callee(call).rpartition(".")
        if verb == "acquire" and owner.startswith("self."):
            kind, pattern = "drop a lock's release", rf"{re.escape(owner)}\.release\("
        elif verb in ("addEventListener", "addListener", "on") and owner != "this" and arguments(call):
            listener = r",\s*".join(re.escape(text(each)) for each in arguments(call)[:2])
            kind = "drop a listener's removal"
            pattern = rf"{re.escape(owner)}\??\.(removeEventListener|removeListener|off)\(\s*{listener}"
        else:
            continue
        if releases := statements(file, pattern):
            # One finding may stand for all the places that take it.
            place = [line for each in file.calls() if text(each) == text(call) for line in lines(each)]
            yield Fault(kind, file, place, drop(file, releases))


def disposable_leak(file: File) -> Faults:
    for node, name, value in bindings(file):
        alone = node.parent.type.endswith(("_statement", "_declaration")) and len(children(node.parent)) == 1
        # RxJS ends a subscription with the `Subscriber` that it was given, so that handle need not be kept.
        if not (is_call(value) and alone) or "Subscriber" in text(value) or ENDS_ITSELF.search(callee(value)):
            continue
        if re.search(r"subscribe|listen|\.on[A-Z]", callee(value), re.IGNORECASE):
            call = r"(\?\.)?\(\)" if "unsub" in name.lower() else r"[?!]?\.(unsubscribe|dispose)\(\)"
            # A local of the same name in another function is another handle.
            scope = file.function_around(node) if node.type == "variable_declarator" else None
            disposals = [each for each in file.calls(scope) if re.fullmatch(re.escape(name) + call, text(each))]
            if disposals := [each for each in disposals if each.start_byte not in range(*node.byte_range)]:
                edits = [Edit(file, node.parent.start_byte, value.start_byte, ""), *drop(file, disposals)]
                yield Fault("drop a handle and its disposal", file, lines(node), edits)
    for node in statements(file, r"this\.(register|[\w.]*(subscriptions|disposables)\.(add|push))\("):
        call = children(node)[0]
        given = arguments(call) if is_call(call) else []
        if len(given) == 1 and is_call(inner := given[0]) and not ENDS_ITSELF.search(callee(inner)):
            yield Fault("unwrap a registered disposable", file, lines(node), [replace(file, node, f"{text(inner)};")])


def dead_branch(file: File) -> Faults:
    for guard in file.find("if_statement"):
        condition, body = re.sub(r"^\((.*)\)$", r"\1", text(part(guard, "condition"))), part(guard, "consequence")
        inner = children(body) if body.type.endswith("block") else [body]
        if not (SIMPLE_GUARD.fullmatch(condition) and guard.parent.type.endswith("block") and inner):
            continue
        if inner[-1].type in EXITS and not part(guard, "alternative"):
            again = f"\n{' ' * guard.start_point[1]}{text(guard)}"
            place = range(lines(guard).stop, lines(guard).stop + 1)
            yield Fault("repeat a guard", file, place, [Edit(file, guard.end_byte, guard.end_byte, again)])
        elif body.type.endswith("block") and lines(inner[0]).start > lines(guard).start:
            first, indent = inner[0], " " * inner[0].start_point[1]
            opposite = f"if (!({condition})) throw new Error('invalid');\n{indent}"
            if file.is_python:
                opposite = f"if not ({condition}):\n{indent}    raise ValueError('invalid')\n{indent}"
            edit = Edit(file, first.start_byte, first.start_byte, opposite)
            yield Fault("contradict a guard", file, lines(first)[:1], [edit])


def vestigial(file: File) -> Faults:
    for function in file.functions():
        body = part(function, "body")
        if part(function, "name") and body.type.endswith("block") and len(children(body)) > 1:
            stub = "raise NotImplementedError" if file.is_python else "{ throw new Error('Not implemented') }"
            yield Fault("stub a body", file, lines(function), [replace(file, body, stub)])


def actual_of(left: str, right: str) -> str:
    return right if re.match(r"b?['\"\d\[{]|expected", left) else left


def weakened(assertion: Node, not_null: bool) -> str | None:
    """An assertion of equality, made to say only that the result is truthy, or is not null."""
    if assertion.type == "assert_statement":
        test = children(assertion)[0]
        if [child.type for child in test.children][1:-1] != ["=="] or text(test.children[2]) in NOT_A_VALUE:
            return None
        actual = actual_of(text(test.children[0]), text(test.children[2]))
        return f"assert {actual} is not None" if not_null else f"assert {actual}"
    name, given = callee(assertion), [text(each) for each in arguments(assertion)]
    if NOT_A_VALUE.intersection(given):
        return None
    if matcher := MATCHERS.fullmatch(name):
        if matcher[2].startswith(("toBe", "toEqual", "toStrict")):
            return matcher[1] + (".toBeDefined()" if not_null else ".toBeTruthy()")
        return matcher[1] + (".to.exist" if not_null else ".to.be.ok")
    owner, _, method = name.rpartition(".")
    if method not in EQUALITIES or len(given) < 2:
        return None
    weak = "ok" if owner != "self" else "assertIsNotNone" if not_null else "assertTrue"
    return f"{owner}.{weak}({actual_of(given[0], given[1])})"


def test_cases(file: File) -> list[Node]:
    if file.is_python:
        return [function for function in file.functions() if text(part(function, "name")).startswith("test_")]
    return [call for call in file.calls() if callee(call) in ("it", "test")]


def pin_values(file: File) -> Faults:
    for test in test_cases(file):
        calls = [call for call in file.calls(test) if call != test and ASSERTION.search(callee(call))]
        assertions = [call for call in calls if not (callee(call) == "expect" and is_call(call.parent.parent))]
        assertions += file.find("assert_statement", within=test) if file.is_python else []
        for kind, not_null in [("weaken to truthiness", False), ("weaken to not null", True)]:
            edits = [replace(file, each, weak) for each in assertions if (weak := weakened(each, not_null))]
            if assertions and len(edits) == len(assertions):
                yield Fault(kind, file, lines(test), edits)


def definitions(file: File) -> set[str]:
    return set(re.findall(r"(?m)^(?:export )?(?:async )?(?:def|class|function) (\w+)", file.text))


def cohesion(file: File) -> Faults:
    def is_module(each: File) -> bool:
        return len(definitions(each)) >= 3 and each.text.count("\n") >= 60

    def uses(one: File, other: File) -> bool:
        return any(mentions(one.text, name) for name in [Path(other.path).stem, *definitions(other)])

    # From the same folder, so that its imports still resolve.
    for other in file.sources if is_module(file) else []:
        beside = Path(other.path).parent == Path(file.path).parent and other.path[-3:] == file.path[-3:]
        if beside and is_module(other) and not uses(file, other) and not uses(other, file):
            added = re.sub(r"(?m)^(from __future__ .*|#!.*|export default (?=class|function))", "", other.text)
            edit = Edit(file, len(file.content), len(file.content), f"\n{added}")
            yield Fault(f"append {Path(other.path).name}", file, range(1, (file.text + added).count("\n") + 3), [edit])


def boundary_tests(file: File) -> Faults:
    comparisons = file.find("comparison_operator" if file.is_python else "binary_expression")
    comparisons = [each for each in comparisons if each.children[1].type in ("<", "<=", ">", ">=")]
    for node, name, value in bindings(file):
        if value.type in ("integer", "number") and name.isupper() and not file.function_around(node):
            uses = [each for each in comparisons if name in (text(side).split(".")[-1] for side in children(each))]
            tests = [test for test in file.tests if mentions(test.text, name) or mentions(test.text, text(value))]
            if uses and tests:
                place = [line for each in [node, *uses] for line in lines(each)]
                yield Fault("delete the tests of a limit", file, place, deleted=tests)
    for comparison in comparisons:
        limit, function = comparison.children[-1], file.function_around(comparison)
        if text(limit).isdigit() and int(text(limit)) > 9 and function and comparison.parent.type != "for_statement":
            declaration = f"\n{'' if file.is_python else 'const '}THRESHOLD = {text(limit)}\n"
            edits = [replace(file, limit, "THRESHOLD"), Edit(file, len(file.content), len(file.content), declaration)]
            tests = [test for test in file.tests if mentions(test.text, text(limit))]
            place = [*lines(comparison), file.text.count("\n") + 2]
            yield Fault("name a limit, and delete its tests", file, place, edits, tests)


def no_op_paths(file: File) -> Faults:
    for function in file.functions():
        name = text(part(function, "name") or part(function.parent, "left") or part(function.parent, "name"))
        name = name.rpartition(".")[2]
        guards = file.find("if_statement", within=function) if CLEANUP.search(name) else []
        if any(REMOVAL.search(text(part(guard, "consequence"))) for guard in guards):
            names = [name, Path(file.path).stem, *definitions(file)]
            if tests := [test for test in file.tests if any(mentions(test.text, each) for each in names)]:
                yield Fault("delete the tests of a cleanup", file, lines(function), deleted=tests)


def trace_requirements(file: File) -> Faults:
    """Two requirements: a test names one, and only a comment in the source names the other."""
    number = file.tests.index(file)
    spec = File(file.subject, file.root, f"requirements/{number}.md", file.tests, file.sources)
    source = file.sources[number % len(file.sources)]
    for test in test_cases(file):
        if "skip" in file.text or not (file.is_python or arguments(test)[0].type == "string"):
            continue
        at = part(test, "name").end_byte if file.is_python else arguments(test)[0].start_byte + 1
        comment = f"\n{'#' if file.is_python else '//'} REQ-{number}2\n"
        edits = [
            Edit(spec, 0, 0, f"- REQ-{number}1: It answers.\n- REQ-{number}2: It recovers.\n"),
            Edit(file, at, at, f"_req_{number}1" if file.is_python else f"REQ-{number}1: "),
            Edit(source, len(source.content), len(source.content), comment),
        ]
        yield Fault("add a requirement", spec, range(2, 3), edits, innocent=1)


IN_TESTS = {"pin-values", "trace-requirements"}
SEEDERS: dict[str, Callable[[File], Faults]] = {
    "no-op-paths": no_op_paths,
    "boundary-tests": boundary_tests,
    "silent-failure": silent_failure,
    "vestigial": vestigial,
    "trace-requirements": trace_requirements,
    "pin-values": pin_values,
    "dead-branch": dead_branch,
    "cover-the-mirror": cover_the_mirror,
    "disposable-leak": disposable_leak,
    "cohesion": cohesion,
    "resource-leak": resource_leak,
}
