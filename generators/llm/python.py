"""An SDK's Python as a model's language. It is only parsed here; `run` must be a sandbox."""

from __future__ import annotations

import ast
import builtins
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from qfuzz.generators.llm.grammar import qiskit_grammar
from qfuzz.generators.llm.salvage import Reading
from qfuzz.program.form import Program
from qfuzz.program.python import free_names


@dataclass
class SdkPython:
    """`render` gives a program's statements. `imports` has the statement that provides each of the SDK's names."""

    name: str
    title: str
    run: Callable[[str], Reading]
    render: Callable[[Program], str | None]
    imports: Mapping[str, str]
    gate_methods: frozenset[str]  # of a Qiskit circuit; the other SDKs have no grammar

    fence = "python"
    advice = "Leave each circuit in a variable; do not draw or print."
    attempts = 25

    def write(self, program: Program) -> str | None:
        if not (body := self.render(program)):
            return None
        # Any other name is a function of qfuzz's, which the model cannot call.
        is_plain = all(name in self.imports or hasattr(builtins, name) for name in free_names(ast.parse(body)))
        return "\n".join([*self._missing_imports(ast.parse(body)), body]) if is_plain else None

    def grammar(self, num_qubits: int, num_bits: int, gates: frozenset[str]) -> str | None:
        return qiskit_grammar(num_qubits, num_bits, self.gate_methods) if self.gate_methods else None

    def sources(self, blocks: list[str]) -> list[str]:
        return ["\n".join(blocks)]

    def read(self, source: str) -> Reading:
        try:
            tree = _parse(source)
        except SyntaxError as error:
            return Reading(error=error.msg, line=error.lineno)
        if not tree.body:
            return Reading()
        reading = self.run("; ".join(self._missing_imports(tree)) + "\n" + source)
        return replace(reading, line=(reading.line or 1) - 1 or None)

    def mend(self, source: str, reading: Reading) -> str | None:
        if reading.line is None:
            return None
        lines = source.rstrip().split("\n")
        line = min(reading.line, len(lines))
        try:
            statements = [node for node in ast.walk(_parse(source)) if isinstance(node, ast.stmt)]
        except SyntaxError:
            return "\n".join(lines[: line - 1] + lines[line:])
        around = [node for node in statements if node.lineno <= line <= (node.end_lineno or 0)]
        if not around:
            return None
        innermost = max(around, key=lambda node: (node.lineno, -node.col_offset))
        first = lines[innermost.lineno - 1]
        blank = first[: len(first) - len(first.lstrip())] + "pass"
        return "\n".join([*lines[: innermost.lineno - 1], blank, *lines[innermost.end_lineno :]])

    def _missing_imports(self, tree: ast.Module) -> list[str]:
        return sorted({self.imports[name] for name in free_names(tree) if name in self.imports})


def _parse(source: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (ValueError, RecursionError, MemoryError) as error:  # null bytes, or nesting past the parser's stack
        raise SyntaxError(str(error)) from None
