"""A follow-up that is refused for a kind of operation, although its source has the same kinds and was accepted.

The claim is narrow on purpose. What one pass hands to the next, where routing goes and what a block multiplies out to
all differ between equivalent programs, so it covers single steps, and refusals that name an operation's kind.
"""

from __future__ import annotations

import json
import random
import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from qfuzz.program import codec
from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Block, Data, Op, Program
from qfuzz.program.walk import ON_QUBITS, blocks_of, with_blocks
from qfuzz.targets.compiler import Compiler, Declined, Recipe, Refusal, Subject
from qfuzz.targets.settings import Case, Settings, Step

STEP = "accepted in a related program"
_SOURCE_FIRST = """\
# The same step takes this related program, which has every kind of operation that the other has.
def compile_related():
{work}


try:
    compile_related()
except Exception as error:
    raise SystemExit(2) from error

"""


def _kinds(block: Block, within: tuple[object, ...] = ()) -> Iterator[object]:
    """Each operation with its angles, its data and what encloses it; all but the choice of qubits."""
    for op in block:
        inner = blocks_of(op)
        bare: Op = with_blocks(op, [()] * len(inner))
        if isinstance(bare, ON_QUBITS):
            bare = replace(bare, qubits=tuple(range(len(bare.qubits))))
        yield within, bare
        for number, body in enumerate(inner):
            yield from _kinds(body, (*within, bare, number, len(body)))


def asks_nothing_new(program: Program, source: Program) -> bool:
    return (
        (program.qregs, program.cregs) == (source.qregs, source.cregs)
        and features_of(program) - {Feature.IDLE_QUBITS} <= features_of(source)
        and set(_kinds(program.body)) <= set(_kinds(source.body))
    )


def beside_its_source(compiler: Compiler, case: Case, refusal: str, source: Program) -> Case:
    """The case that shows both programs. Raises `Declined` where the refusal may be fair."""
    if len(case.settings.steps) != 1 or not (compiler.kind_refusals and re.search(compiler.kind_refusals, refusal)):
        raise Declined("the refusal may depend on more than the kinds of operation")
    if not asks_nothing_new(case.program, source):
        raise Declined("the follow-up asks more of the compiler than its source")
    step = Step(STEP, Data(source=json.dumps(codec.encode(source))))
    return replace(case, settings=replace(case.settings, steps=(*case.settings.steps, step)))


class Acceptance:
    """An `Extra`. Its step compiles the source first, and makes a refusal of the program an undocumented one."""

    def __init__(self, compiler: Compiler) -> None:
        self.compiler = compiler
        self.refusals = (Refusal("Exception", compiler.kind_refusals, (STEP,), undocumented=True),)

    def list_subjects(self) -> Iterator[Subject]:
        if self.compiler.kind_refusals:
            yield Subject(STEP, "operation", share=1e-9)

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        raise Declined("only a follow-up has a source")

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        *steps, last = settings.steps
        if len(steps) != 1 or "source" not in last.options:
            raise Declined("it needs one step, and a program that the step accepts")
        source, own = codec.decode_program(json.loads(last.options["source"])), replace(settings, steps=tuple(steps))
        if not asks_nothing_new(program, source):
            raise Declined("the program asks more of the compiler than the related one")
        recipe = self.compiler.recipe(program, own)
        work = f"{self.compiler.render(source).strip()}\n{self.compiler.recipe(source, own).source.strip()}"
        return replace(recipe, source=_SOURCE_FIRST.format(work=textwrap.indent(work, "    ")) + recipe.source)
