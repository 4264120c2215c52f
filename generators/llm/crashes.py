"""Reduces a script that ends in an SDK's internal error, by statements."""

from __future__ import annotations

import ast
import copy
import time
from collections.abc import Callable, Iterator, Sequence

MOST_SECONDS = 60.0


def reduced(source: str, still_fails: Callable[[str], bool]) -> str:
    """`still_fails` runs a script in the sandbox."""
    tree, deadline = ast.parse(source), time.monotonic() + MOST_SECONDS
    start = 0  # the changes before this one have been tried in vain
    while time.monotonic() < deadline:
        changes = list(_simpler(tree))
        for number in [*range(start, len(changes)), *range(min(start, len(changes)))]:
            if time.monotonic() < deadline and still_fails(ast.unparse(changes[number])):
                tree, start = ast.parse(ast.unparse(changes[number])), number
                break
        else:
            break
    return ast.unparse(tree)


def _simpler(tree: ast.Module) -> Iterator[ast.Module]:
    """Later statements first, since they use what the earlier ones make."""
    for place, node in enumerate(ast.walk(tree)):
        for field in ("body", "keywords", "names"):
            items = held if isinstance(held := getattr(node, field, None), list) else []
            for index in reversed(range(len(items))):
                for others in _stand_ins(items[index]):
                    if len(items) > 1 or others or field == "keywords":
                        changed = copy.deepcopy(tree)
                        getattr(list(ast.walk(changed))[place], field)[index : index + 1] = others
                        yield changed


def _stand_ins(item: ast.AST) -> Iterator[Sequence[ast.AST]]:
    yield []
    if isinstance(item, ast.stmt) and isinstance(body := getattr(item, "body", None), list):
        yield [ast.Expr(one.value or ast.Constant(None)) if isinstance(one, ast.Return) else one for one in body]
    elif isinstance(item, ast.stmt):
        whole = item.value if isinstance(item, ast.Expr) else None
        yield from ([ast.Expr(node)] for node in ast.walk(item) if isinstance(node, ast.Call) and node is not whole)
