"""Finds a diff's edits in an installed Python file, and the lines that a subject must run to meet them."""

from __future__ import annotations

import ast
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from qfuzz.changed.diff import Edit

_Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Region:
    """The changed statements of one function, and all its lines.

    Code outside functions runs on import. Its region has no name, and the lines that use what it defines.
    """

    function: str
    lines: frozenset[int]
    function_lines: frozenset[int]


def place(edits: Sequence[Edit], source: str) -> list[Edit] | None:
    """The edits at the lines where the source has them, which a merge may have moved. None if it lacks one."""
    lines = [line.rstrip() for line in source.split("\n")]
    starts = defaultdict(list)
    for index, line in enumerate(lines):
        starts[line].append(index)
    placed = []
    for edit in edits:
        found: list[int] = []
        for before, after in ((edit.before, edit.after), (edit.before[-1:], edit.after[:1])):
            wanted = [line.rstrip() for line in (*before, *edit.added, *after)]
            options = starts[wanted[0]] if wanted else [edit.line - 1]
            found = found or [at + len(before) + 1 for at in options if lines[at : at + len(wanted)] == wanted]
        if not found:
            return None
        placed.append(replace(edit, line=min(found, key=lambda line: abs(line - edit.line))))
    return placed


def regions(edits: Sequence[Edit], source: str) -> list[Region]:
    """Of placed edits. There are none where only comments, docstrings and blank lines change."""
    tree = ast.parse(source)
    changed = set(_changed_code(edits, source, tree))
    functions = [node for node in ast.walk(tree) if isinstance(node, _Function)]
    by_function: defaultdict[_Function | None, set[int]] = defaultdict(set)
    for statement, own in _statements(tree):
        if changed.isdisjoint(own):
            continue
        # The walk goes outside in, so the first is the outermost: a closure counts as the function that makes it.
        function = next((one for one in functions if one is statement or statement.lineno in _span(one)), None)
        if function is None:
            by_function[None].update(_uses(statement, functions))
        else:
            by_function[function].update(_span(statement) if isinstance(statement, _Function) else own)
    return [
        Region(function.name if function else "", frozenset(lines), frozenset(_span(function) if function else lines))
        for function, lines in by_function.items()
    ]


def _changed_code(edits: Sequence[Edit], source: str, tree: ast.Module) -> Iterator[int]:
    """The added lines that hold code; for an edit that only removes code, a line of code beside it."""
    lines, old = source.split("\n"), list[str]()
    removals, at = [], 0
    for edit in sorted(edits, key=lambda edit: edit.line):
        old += lines[at : edit.line - 1]
        removals.append((edit, range(len(old) + 1, len(old) + 1 + len(edit.removed))))
        old += edit.removed
        at = edit.line - 1 + len(edit.added)
    old += lines[at:]
    code = _code_lines(tree, lines)
    try:
        old_code = _code_lines(ast.parse("\n".join(old)), old)
    except (SyntaxError, ValueError):
        old_code = set(range(len(old) + 1))
    for edit, removed in removals:
        if added := code.intersection(range(edit.line, edit.line + len(edit.added))):
            yield from added
        elif gone := [old[number - 1] for number in removed if number in old_code]:
            earlier = max((number for number in code if number < edit.line), default=None)
            later = min((number for number in code if number >= edit.line), default=None)
            is_in_block = later is not None and _indent(lines[later - 1]) >= _indent(gone[0])
            yield from filter(None, [later if is_in_block else earlier])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _code_lines(tree: ast.Module, lines: Sequence[str]) -> set[int]:
    return {
        number
        for statement, own in _statements(tree)
        if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
        for number in own
        if lines[number - 1].strip()[:1] not in ("", "#")
    }


def _span(node: ast.stmt) -> range:
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    return range(first, (node.end_lineno or node.lineno) + 1)


def _statements(tree: ast.AST) -> Iterator[tuple[ast.stmt, set[int]]]:
    """Each statement with its lines, less those of the statements inside it."""
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt):
            blocks = (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ()))
            inner = [child for block in blocks for child in ast.iter_child_nodes(block) if isinstance(child, ast.stmt)]
            yield node, set(_span(node)).difference(*map(_span, inner)) | {node.lineno}


def _uses(statement: ast.stmt, functions: Sequence[_Function]) -> set[int]:
    if isinstance(statement, ast.ClassDef):
        return set(_span(statement))
    names = {
        (node.asname or node.name) if isinstance(node, ast.alias) else node.id
        for node in ast.walk(statement)
        if isinstance(node, ast.alias) or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    }
    return {
        node.lineno
        for node in itertools.chain.from_iterable(map(ast.walk, functions))
        if (isinstance(node, ast.Name) and node.id in names) or (isinstance(node, ast.Attribute) and node.attr in names)
    }
