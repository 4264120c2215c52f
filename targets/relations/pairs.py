"""A source and its follow-up that the reference cannot decide: both are compiled, and run on the SDK's own simulator.

Their counts must agree under the relation. The case holds the chain and not the follow-up, so that reducing the source
keeps the two related.
"""

from __future__ import annotations

import random
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Data, Program
from qfuzz.targets.claims import SEED_SPAN, RelatedCounts
from qfuzz.targets.compiler import Compiler, Declined, Recipe, Subject
from qfuzz.targets.contract import Keeps
from qfuzz.targets.settings import Case, Settings, Step
from qfuzz.targets.simulators.base import EFFECT, Simulators, layout_names, shots_for
from qfuzz.transforms.chain import FollowUp, Link, replay
from qfuzz.transforms.registry import transforms

STEP = "counts of a related program"
MOST_READ = 4  # qubits, and as many bits; shots say little about more outcomes than that gives


def beside_its_follow_up(settings: Settings, follow_up: FollowUp, rng: random.Random) -> Case:
    step = Step(STEP, Data(chain=[list(link) for link in follow_up.chain], seed=rng.randrange(SEED_SPAN)))
    return Case(follow_up.source, replace(settings, steps=(*settings.steps, step)))


def _chain(stored: object) -> list[Link]:
    links = (
        [Link(*link) for link in stored if isinstance(link, tuple) and len(link) == 2]
        if isinstance(stored, tuple)
        else []
    )
    return [link for link in links if link.name in transforms() and isinstance(link.seed, int)]


class Pairs:
    """An `Extra`. Its step follows the compiling ones, and applies them to the follow-up too."""

    def __init__(self, compiler: Compiler) -> None:
        self.compiler = compiler
        tables = (kind.table for kind in compiler.extras if isinstance(kind, type) and issubclass(kind, Simulators))
        offered = (each for table in tables for each in table if each.reach and each.name in compiler.subjects)
        self.simulator = next(offered, None)

    def list_subjects(self) -> Iterator[Subject]:
        if self.simulator:
            yield Subject(STEP, "operation", share=1e-9)

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        raise Declined("only a source has a follow-up")

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        *steps, last = settings.steps
        follow_up = replay(program, _chain(last.options.get("chain")), self.compiler.profile)
        relation, seed, simulator = follow_up.relation, last.options.get("seed", 0), self.simulator
        if not (simulator and steps and follow_up.chain and isinstance(seed, int)) or relation.identity:
            raise Declined("it needs steps that compile, and a follow-up that does what its source does")
        for each in (program, follow_up.program):
            may_not_end = not features_of(each).isdisjoint({Feature.WHILE, Feature.REPEAT_UNTIL})
            if may_not_end or each.num_qubits > simulator.reach or not simulator.takes(each):
                raise Declined(f"{simulator.name} does not take this program")
        own = replace(settings, steps=tuple(steps))
        first, second = (self.compiler.recipe(each, own) for each in (program, follow_up.program))
        contract, rng = first.contract & second.contract, random.Random(seed)
        if any(each.claim or each.reload or each.guard for each in (first, second)) or contract.keeps is Keeps.NOTHING:
            raise Declined("the steps do not give a circuit of the same meaning")
        qubits = [
            qubit for qubit, end in enumerate(relation.final) if end is not None and contract.keeps is Keeps.STATE
        ]
        bits = [bit for bit in program.result_bits if relation.bits[bit] is not None]
        qubits, bits = (rng.sample(wires, min(len(wires), MOST_READ)) for wires in (qubits, bits))
        if not qubits + bits:
            raise Declined("the two have no result in common")
        values = dict(follow_up.program.bindings[0]) if follow_up.program.bindings else {}
        related = _compiled(
            follow_up.program, second, values, [relation.final[q] for q in qubits], [relation.bits[b] for b in bits]
        )
        work = f"{self.compiler.render(follow_up.program).rstrip()}\n{related}\nreturn simulated, *measured"
        setup = (
            f"# This program is the one above after {', '.join(follow_up.names)}, so it must give the same counts.\n"
            f"def compile_related():\n{textwrap.indent(work, '    ')}\n\n\nsource = compile_related()\n"
            f"{_compiled(program, first, values, qubits, bits)}\n"
            f"sample = lambda *arguments: {simulator.counts.format('*arguments')}"
        )
        shots = shots_for(2 * EFFECT, 1 << len(qubits + bits))
        claim = RelatedCounts(contract, setup, "", shots, seed, against_source=True, blamed=steps[-1].name)
        return Recipe(claim.source, contract, claim=claim)


def _compiled(
    program: Program, recipe: Recipe, values: dict[str, float], qubits: Sequence[int | None], bits: Sequence[int | None]
) -> str:
    """Statements that set `simulated`, and `measured` to where these qubits and bits end."""
    work = f"{recipe.source.rstrip()}\n{recipe.layout.rstrip()}".rstrip()
    _, final, results = layout_names(work)
    own = {name: values.get(name, value) for name, value in program.bindings[0].items()} if program.bindings else {}
    return (
        f"{work}\nsimulated = {f'bind(compiled, {own!r})' if own else 'compiled'}\n"
        f"measured = [{final}[i] for i in {list(qubits)}], [{results}[i] for i in {list(bits)}]"
    )
