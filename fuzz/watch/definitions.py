"""Stands in for a script as a module, so that its passes can be imported without running the script again.

It takes the imports, classes and functions from the script as it is now, and the assignments that call nothing.
"""

import ast
import contextlib
import os
import sys


def _load(path: str) -> None:
    sys.path.append(os.path.dirname(path))
    with open(path, "rb") as file:
        statements = ast.parse(file.read()).body
    for statement in statements:
        is_definition = isinstance(statement, ast.Import | ast.ImportFrom | ast.ClassDef | ast.FunctionDef)
        calls = any(isinstance(node, ast.Call) for node in ast.walk(statement))
        if is_definition or (isinstance(statement, ast.Assign | ast.AnnAssign) and not calls):
            with contextlib.suppress(NameError):  # it needs something that was left out
                exec(compile(ast.Module([statement], []), path, "exec"), globals())
