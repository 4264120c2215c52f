"""The shape of the source: the order of its folders, no import circle, and each compiler in one folder."""

import ast
import functools
import graphlib
import re
from pathlib import Path

import pytest

from qfuzz.targets.registry import compiler_classes

ROOT = Path(__file__).parents[1]
STAGES = ["program", "generators", "corpus", "transforms", "targets", "oracles", "crashes", "fuzz"]
# Within each of these folders, a package imports only from those before it.
ORDERS = {
    "": STAGES,
    "crashes": ["reduce", "trigger", "reproducer", "triage"],
    "fuzz": [
        "sandbox",
        "changed",
        "store",
        "reach",
        "worker",
        "campaign",
        "files",
        "llm",
        "regress",
        "reports",
        "api",
        "watch",
        "cli",
    ],
}
# The only places outside a compiler's folder whose code may hold its name. Comments and docstrings are free.
MAY_NAME_A_COMPILER = {
    "They register the default compilers, or are public names that carry one.": (
        "targets/registry.py",
        "fuzz/__init__.py",
        "fuzz/api/strategies.py",
        "program/qasm/__init__.py",
        "program/qasm/dialects.py",
    ),
    "A gate's row says which SDK defines it, for every compiler that takes the gate.": (
        "program/gates.py",
        "generators/swarm.py",
    ),
    "Qiskit's is the common reading of OpenQASM, whichever compiler is tested.": (
        "program/qasm/reader.py",
        "targets/command/hosted/proving.py",
        "fuzz/files/formats.py",
        "fuzz/files/sameness.py",
        "fuzz/cli/transform.py",
    ),
    "Users and language models may write their programs for any compiler as Qiskit scripts.": (
        "generators/llm/",
        "fuzz/llm/",
        "fuzz/sandbox/",
        "fuzz/files/feed.py",
        "fuzz/files/loading.py",
        "fuzz/cli/file_flags.py",
    ),
    "Any command or user's pass may load Qiskit, so every host turns its threads off.": ("targets/client.py",),
    "Some of TKET's own passes are named after other compilers.": ("targets/tket/",),
    "Some of PennyLane's own transforms need PyZX.": ("targets/pennylane/",),
}


def module_name(path):
    parts = path.with_suffix("").parts
    return ".".join(["qfuzz", *parts[parts[0] == "fuzz" :]]).removesuffix(".__init__")


PATHS = [path.relative_to(ROOT) for stage in STAGES for path in sorted((ROOT / stage).rglob("*.py"))]
FILES = {module_name(path): path for path in PATHS if path.parts[:2] != ("crashes", "known")}
TREES = {name: ast.parse((ROOT / path).read_bytes()) for name, path in FILES.items()}


def running_nodes(node):
    """All but what only a type checker reads."""
    yield node
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
    is_for_types = is_for_types and not isinstance(node.test, ast.UnaryOp)
    for child in node.orelse if is_for_types else ast.iter_child_nodes(node):
        yield from running_nodes(child)


def imports_of(nodes):
    """Those inside functions too."""
    found = set()
    for node in nodes:
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "write imports in full"
            members = (f"{node.module}.{alias.name}" for alias in node.names)
            found.update(member if member in FILES else node.module for member in members)
    return found & FILES.keys()


@functools.cache
def running_imports(tree):
    return imports_of(running_nodes(tree))


def circle_in(trees):
    graph = {name: running_imports(tree) - {name} for name, tree in trees.items()}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


def test_no_modules_import_each_other():
    assert circle_in(TREES) is None


def test_a_circle_through_a_function_is_seen():
    late = ast.parse("def late():\n    from qfuzz.program import walk")
    assert circle_in({"qfuzz.program.walk": TREES["qfuzz.program.walk"], "qfuzz.program.form": late})


@pytest.mark.parametrize("folder", ORDERS)
def test_a_folder_imports_only_from_those_before_it(folder):
    inside = {name: path.relative_to(folder) for name, path in FILES.items() if path.is_relative_to(folder)}
    packages = {name: path.parts[0] for name, path in inside.items() if len(path.parts) > 1}
    assert set(packages.values()) == set(ORDERS[folder])
    rank = {name: ORDERS[folder].index(package) for name, package in packages.items()}
    imports = ((name, other) for name in rank for other in imports_of(ast.walk(TREES[name])))
    assert [f"{name} imports {other}" for name, other in imports if rank.get(other, -1) > rank[name]] == []


@functools.cache
def words_of(tree):
    """Its names and strings, without docstrings and the help texts of options."""
    prose = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr | ast.keyword) and is_prose(node)}
    fields = (value for node in ast.walk(tree) if node not in prose for _, value in ast.iter_fields(node))
    return "\n".join(value for value in fields if isinstance(value, str))


def is_prose(node):
    return isinstance(node.value, ast.Constant) and getattr(node, "arg", "help") == "help"


def test_only_a_compilers_own_folder_names_it():
    naming = set()
    for kind in compiler_classes():
        home = kind.__module__.rpartition(".")[0]
        pattern = re.compile("|".join({kind.name, *kind.packages}), re.IGNORECASE)
        for name, tree in TREES.items():
            if not f"{name}.".startswith(f"{home}.") and pattern.search(words_of(tree)):
                naming.add(FILES[name].as_posix())
    allowed = tuple(place for places in MAY_NAME_A_COMPILER.values() for place in places)
    assert sorted(path for path in naming if not path.startswith(allowed)) == []
    assert [place for place in allowed if not any(path.startswith(place) for path in naming)] == []


def test_no_class_is_built_and_no_object_is_patched_at_run_time():
    def is_patching(node):
        match node:
            case ast.FunctionDef():
                return any(isinstance(inner, ast.ClassDef) for inner in ast.walk(node))
            case ast.Call(ast.Name("type"), [_, _, _]) | ast.Call(ast.Name("setattr")):
                return True
            case ast.Subscript(ast.Call(ast.Name("vars")) | ast.Attribute(attr="__dict__"), ctx=ast.Store()):
                return True
            case ast.Attribute(attr="__class__", ctx=ast.Store()):
                return True
            case ast.Attribute(ast.Name(owner), ctx=ast.Store()):
                return owner[0].isupper()
        return False

    found = {FILES[name].name for name, tree in TREES.items() for node in ast.walk(tree) if is_patching(node)}
    # The first watches which circuits a user's script makes, in that script's process. The second sets its counters.
    # The last two hook the passes that a watched script runs, and put a counter of the SDK back, in its process.
    # The recorder counts the calls of a compiler's compiled functions, in its host.
    assert found - {"recorder.py"} <= {"gather.py", "tally.py", "recording.py", "watching.py"}
