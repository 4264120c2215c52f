"""Makes filled-in source read as a person would write it. That costs more than most laws, so only scripts get it."""

from __future__ import annotations

import ast
import operator
from dataclasses import replace
from typing import Any

from qfuzz.targets.claims import SameValue
from qfuzz.targets.compiler import Recipe

_OPERATORS: dict[type, Any] = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Pow: pow}


class _Folder(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        match self.generic_visit(node):
            case ast.BinOp(ast.Constant(int(left)), op, ast.Constant(int(right))) if type(op) in _OPERATORS:
                if right <= 16 and (value := _OPERATORS[type(op)](left, right)) >= 0:
                    return ast.Constant(value)
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        return (node.body if node.test.value else node.orelse) if isinstance(node.test, ast.Constant) else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        node.args = [one for argument in node.args for one in _spread(argument)]
        return node


def _spread(argument: ast.expr) -> list[ast.expr]:
    match argument:
        case ast.Starred(ast.List(items) | ast.Tuple(items)):
            return items
    return [argument]


def plainly(source: str) -> str:
    """Without spare brackets, sums of small integers, settled conditions or starred lists."""
    return ast.unparse(_Folder().visit(ast.parse(source)))


def folded(recipe: Recipe) -> Recipe:
    if not isinstance(claim := recipe.claim, SameValue):
        return recipe
    return replace(recipe, source=plainly(recipe.source), claim=replace(claim, meaning=plainly(claim.meaning)))
