"""Reads OpenQASM 2 and 3 into the neutral form."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from qfuzz.program.expressions import BadAngle
from qfuzz.program.form import Data, Gate, Measure, Op, Program, Register
from qfuzz.program.qasm.blocks import BlockBuilder
from qfuzz.program.qasm.errors import Invalid, QasmError, QasmUnsupported, Unsupported, past_limit, unsupported
from qfuzz.program.qasm.finite import AngleCheck
from qfuzz.program.qasm.limits import MAX_BYTES, MAX_INCLUDES, MAX_NESTING
from qfuzz.program.qasm.parser import Parser
from qfuzz.program.qasm.source import TOO_LARGE, Source, normalised, read_source
from qfuzz.program.qasm.vocabulary import EXPORTED, INCLUDES


class Readings(NamedTuple):
    """A file under each convention for the phase of `U`, `u2` and `u3`: one and the same object where none shows.

    `notes` tell the user what was skipped. `inputs` are the integer ones with their widths, drawn from the last qubits.
    """

    qiskit: Program
    specification: Program
    notes: tuple[str, ...] = ()
    inputs: tuple[tuple[str, int], ...] = ()


def read_both_ways(path: Path | str, *, phase: bool = False) -> Readings:
    """`phase` says that the global phase counts. Otherwise only a control or a power can show the convention."""
    source, folder = Source(str(path), read_source(path)), Path(path).parent
    reader = _Reader(source, folder)
    program = reader.read()
    can_differ = reader.has_disputed_gate and (phase or reader.exposes_phases)
    specified = _Reader(source, folder, specified_phases=True).read() if can_differ else program
    inputs = tuple((name, len(bits)) for name, bits in sorted(reader.integer_inputs.items()))
    return Readings(program, specified, reader.notes(), inputs)


def read_file(path: Path | str) -> Program:
    """The program in a file, whose includes are looked for beside it."""
    return read_text(read_source(path), name=str(path), folder=Path(path).parent)


def read_text(text: str, *, name: str = "<text>", folder: Path | None = None, strict: bool = False) -> Program:
    """The program in a text, with its qubits, bits and symbols in the order of their declarations.

    Without a `folder`, only the standard files can be included. `strict` is for judging what a compiler exports: it
    refuses what the specification forbids even where the meaning is plain.
    """
    if len(text) > MAX_BYTES:
        raise QasmUnsupported(name, 0, TOO_LARGE)
    return _Reader(Source(name, normalised(text)), folder, strict).read()


class _Reader(BlockBuilder):
    def __init__(
        self, source: Source, folder: Path | None, strict: bool = False, specified_phases: bool = False
    ) -> None:
        super().__init__(source, strict, specified_phases)
        self._folder, self._angles = folder, AngleCheck()
        self._open_files: list[Path] = []

    def read(self) -> Program:
        try:
            return self._program()
        except Invalid as error:
            raise self.located(error) from None
        except (BadAngle, ArithmeticError) as error:
            raise self.located(Invalid(f"an expression has no finite value: {error}")) from None
        except RecursionError:  # blocks, brackets and calls, each within its limit, nested in one another
            raise self.located(past_limit("levels of nesting", MAX_NESTING)) from None

    def _program(self) -> Program:
        source = self.sources[0]
        if not source.tokens[0]:
            raise Invalid("the file holds no OpenQASM statement")
        self._run_file(source, needs_header=self.strict and self.version == 2)
        self.ops[:0] = self._draw_inputs()
        for place, register in enumerate(self.cregs if self.outputs else ()):  # outputs are then the only results
            if place in self.outputs or not register.is_variable:
                self.cregs[place] = replace(register, kind="register" if place in self.outputs else "uint")
        taken: set[str] = set()
        qregs, cregs = _named_apart(self.qregs, taken), _named_apart(self.cregs, taken)
        return Program(qregs, cregs, tuple(self.ops), _generic_bindings(self.symbols))

    def _run_file(self, source: Source, needs_header: bool = False) -> None:
        for statement in Parser(source, self.strict).program(needs_header):
            start = len(self.ops)
            self.run(statement)
            self.position = statement[1]
            self._angles.check(self.ops[start:], {})

    def _draw_inputs(self) -> Iterator[Op]:
        """Each integer input is measured from further qubits, so that every value occurs and stays on record."""
        for name, bits in sorted(self.integer_inputs.items()):
            for qubit, bit in zip(self.new_qubits(f"{name}_input", len(bits)), bits, strict=True):
                yield from (Gate("h", (qubit,)), Measure((qubit,), (bit,)))

    def notes(self) -> tuple[str, ...]:
        if not self.skipped:
            return ()
        position, text = next(iter(self.skipped.items()))
        others = f" and {len(self.skipped) - 1} more" if len(self.skipped) > 1 else ""
        cause = f"skipped {text[:80]!r}{others}, as pragmas and annotations that do not act on qubits or results"
        return (str(self.located(Invalid(cause, position))),)

    def located(self, error: Invalid) -> QasmError:
        position = self.position if error.position is None else error.position
        source = next(source for source in reversed(self.sources) if source.base <= position)
        kind = QasmUnsupported if isinstance(error, Unsupported) else QasmError
        return kind(source.name, source.line(position), error.cause)

    def on_include(self, name: str) -> None:
        standard = name.replace("\\", "/").rpartition("/")[2]
        if standard in INCLUDES:
            for gate in INCLUDES[standard] - self.included if self.strict and self.scopes[0].names else ():
                self.check_unused(gate)
            self.included |= INCLUDES[standard]
            self.built_in |= INCLUDES[standard] | EXPORTED
            self.has_hqslib |= standard.startswith("hqslib")
            return
        path = self._find(name)
        text = read_source(path)
        if len(text) + sum(len(source.text) for source in self.sources) > MAX_BYTES:
            raise Unsupported(TOO_LARGE)
        last = self.sources[-1]
        source = Source(str(path), text, last.base + len(last.tokens), self.version)
        self.sources.append(source)
        vars(self).pop("_assigned_globals", None)
        self._open_files.append(path)
        self._run_file(source)
        self._open_files.pop()

    def _find(self, name: str) -> Path:
        if self._folder is None:
            raise unsupported(f"including {name!r} in text that has no folder")
        if len(self.sources) > MAX_INCLUDES:
            raise past_limit("included files", MAX_INCLUDES)
        if len(self._open_files) >= MAX_NESTING:
            raise past_limit("levels of included files", MAX_NESTING)
        for folder in [*(path.parent for path in self._open_files[-1:]), self._folder]:
            path = folder / name.replace("\\", "/")
            if os.path.isfile(path):
                if any(map(path.samefile, self._open_files)):
                    raise Invalid(f"{name!r} includes itself")
                return path
        raise Invalid(f"cannot find the included file {name!r}")


def _named_apart(registers: list[Register], taken: set[str]) -> tuple[Register, ...]:
    """Without the empty ones. Local variables may share a name in text, but not in a program."""
    result = []
    for register in registers:
        name = register.name
        while name in taken:
            name += f"_{len(taken)}"
        taken.add(name)
        if register.size:
            result.append(register if name == register.name else replace(register, name=name))
    return tuple(result)


def _generic_bindings(symbols: list[str]) -> tuple[Data, ...]:
    """Two sets of unrelated values, between 0.1 and 0.9 so that logarithms and arcsines are defined."""
    return tuple(
        Data({name: 0.1 + 0.8 * (math.sqrt(seed + index * math.pi) * 100 % 1) for index, name in enumerate(symbols)})
        for seed in ((2, 3) if symbols else ())
    )
