"""A few statements that call an SDK, as the data of a step. Source is only ever written afresh from that data."""

from __future__ import annotations

import ast
import keyword
import re
from collections.abc import Iterator
from typing import Any

from qfuzz.program.form import Data
from qfuzz.program.stored import is_plain
from qfuzz.targets.compiler import Declined
from qfuzz.targets.settings import Settings, Step

PREFIX = "Calling "  # of the step's name, which ends with the last function called
STATEMENTS = "statements"
MOST_NODES = 2000
_SIGNS = "Add Sub Mult Div FloorDiv Mod Pow MatMult BitAnd BitOr BitXor USub UAdd Invert"
# Each sort of node that is admitted, with its fields. There is no way to define a function or to catch an error.
_FIELDS = {
    **dict.fromkeys([*_SIGNS.split(), "Pass"], ""),
    **dict.fromkeys(("List", "Tuple"), "elts"),
    **dict.fromkeys(("Expr", "Constant", "Starred"), "value"),
    **{"Import": "names", "ImportFrom": "module names", "alias": "name asname", "Name": "id"},
    **{"Assign": "targets value", "AugAssign": "target op value", "For": "target iter body orelse"},
    **{"With": "items body", "withitem": "context_expr optional_vars"},
    **{"Call": "func args keywords", "keyword": "arg value", "Attribute": "value attr"},
    **{"Subscript": "value slice", "Slice": "lower upper step", "Dict": "keys values"},
    **{"BinOp": "left op right", "UnaryOp": "op operand"},
    **{"ListComp": "elt generators", "comprehension": "target iter ifs is_async"},
}
_NAME_FIELDS = {"module", "name", "asname", "id", "arg", "attr"}
_NAME = re.compile(r"_|[A-Za-z]\w*(\.[A-Za-z]\w*)*", re.ASCII)
_TEXT = re.compile(r"[\w -]{0,60}", re.ASCII)
_FORBIDDEN = re.compile(
    r"^(gi|cr|ag|tb|f|co)_|^(dump|load|show|view|read|write)$|file|folder|path$|^save|draw|plot|render|pickle|json|env|^eval|^exec$"
)
_BUILTINS = {"range", "len", "list", "tuple", "int", "float", "complex", "abs", "sum", "sorted", "reversed", "zip"}


def calls_settings(source: str) -> Settings:
    """Raises `Declined` unless the statements are all of the admitted sorts, and the last one calls something."""
    body = ast.parse(source).body
    data = tuple(map(_encoded, body))
    last = next((node for node in reversed(list(_in_running_order(body[-1]))) if isinstance(node, ast.Call)), None)
    name = last and getattr(last.func, "attr", getattr(last.func, "id", None))
    if not name or not is_plain(data):
        raise Declined("it does not end in a call with plain arguments")
    source_of(settings := Settings((Step(f"{PREFIX}{name}", Data({STATEMENTS: data})),)))
    return settings


def _in_running_order(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        yield from _in_running_order(child)
    yield node


def _encoded(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_encoded, value))
    if not isinstance(value, ast.AST):
        return value
    if (sort := type(value).__name__) not in _FIELDS or (isinstance(value, ast.ImportFrom) and value.level):
        raise Declined(f"it holds a {sort}")
    return Data(node=sort, **{field: _encoded(getattr(value, field)) for field in _FIELDS[sort].split()})


def _decoded(value: Any, field: str = "") -> Any:
    if isinstance(value, Data) and field not in _NAME_FIELDS:
        if (sort := value["node"]) == "Constant":
            literal = value["value"]
            if isinstance(literal, Data | tuple) or (isinstance(literal, str) and not _TEXT.fullmatch(literal)):
                raise Declined("it holds a text that is no plain word")
            return ast.Constant(literal)
        fields = {name: _decoded(value[name], name) for name in _FIELDS[sort].split()}
        return (
            getattr(ast, sort)(**fields, lineno=1)
            if sort in ("Assign", "For", "With")
            else getattr(ast, sort)(**fields)
        )
    if field in _NAME_FIELDS and value is not None:
        if not _NAME.fullmatch(value) or any(
            _FORBIDDEN.search(one) or keyword.iskeyword(one) for one in value.split(".")
        ):
            raise Declined(f"it uses the name {value!r:.60}")
        return value
    return [_decoded(item) for item in value] if isinstance(value, tuple) else value if value in (None, 0) else None


def statements_of(settings: Settings) -> tuple[Data, ...]:
    """None at all where the settings are of another sort."""
    is_calls = len(settings.steps) == 1 and settings.steps[0].name.startswith(PREFIX)
    held = settings.steps[0].options.get(STATEMENTS) if is_calls else ()
    return held if isinstance(held, tuple) else ()


def source_of(settings: Settings) -> str:
    """Raises `Declined`. The data may be a stranger's, so it must be just what its own source would be stored as."""
    statements = statements_of(settings)
    try:
        source = ast.unparse(ast.Module(_decoded(statements), []))
        nodes = list(ast.walk(tree := ast.parse(source)))
    except (LookupError, TypeError, AttributeError, ValueError, SyntaxError, RecursionError):
        raise Declined("these are not statements") from None
    if not statements or len(nodes) > MOST_NODES or _encoded(tree.body) != statements:
        raise Declined("these are not a few plain statements")
    if unknown := set(_unbound(tree, set(_BUILTINS))):
        raise Declined(f"it uses the name {min(unknown)!r}")
    return source


def _unbound(node: ast.AST, bound: set[str]) -> Iterator[str]:
    """The names that may be read before they are set, and would then be Python's own or the host's."""
    parts = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.alias):
        bound.add((node.asname or node.name).partition(".")[0])
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        bound.add(node.id)
    elif isinstance(node, ast.Name) and node.id not in bound:
        yield node.id
    elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        parts = [ast.Name(node.target.id, ast.Load()), node.value]
    elif isinstance(node, ast.Assign):
        parts = [node.value, *node.targets]
    elif isinstance(node, ast.For):  # it may run no round
        yield from _unbound(ast.Module(node.orelse, []), set(bound))
        parts, bound = [node.iter, node.target, *node.body], set(bound)
    elif isinstance(node, ast.ListComp):
        loops = [part for loop in node.generators for part in (loop.iter, loop.target, *loop.ifs)]
        parts, bound = [*loops, node.elt], set(bound)
    for part in parts:
        yield from _unbound(part, bound)


def packages_in(source: str) -> set[str]:
    """Those that it imports from."""
    nodes = list(ast.walk(ast.parse(source)))
    names = [str(node.module) for node in nodes if isinstance(node, ast.ImportFrom)]
    names += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return {name.partition(".")[0] for name in names}


def in_words(settings: Settings) -> str:
    """Without its imports. Empty where the settings hold no valid calls."""
    try:
        lines = source_of(settings).splitlines()
    except Declined:
        return ""
    return "; ".join(re.sub(r"^\w+ = |\b\w+\.(?=[a-zA-Z])", "", one.strip()) for one in lines if "import " not in one)
