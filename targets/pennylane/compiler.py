"""PennyLane as a target."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from types import MappingProxyType

from qfuzz.program import form
from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Program
from qfuzz.targets.compiler import Declined, Recipe
from qfuzz.targets.nesting import shallow
from qfuzz.targets.pennylane.formats import EXPORT
from qfuzz.targets.pennylane.gates import SPELLINGS
from qfuzz.targets.pennylane.laws import PennyLaneLaws
from qfuzz.targets.pennylane.operations import OPERATIONS, SYNTHESIS
from qfuzz.targets.pennylane.own_passes import OWN_PASSES
from qfuzz.targets.pennylane.proofs import WORDS
from qfuzz.targets.pennylane.refusals import REFUSALS
from qfuzz.targets.pennylane.render import Renderer
from qfuzz.targets.pennylane.rows import LABELLED, REUSED, Fact
from qfuzz.targets.pennylane.simulators import PennyLaneSimulators
from qfuzz.targets.pennylane.transforms import PIPELINES, SKIPPED, TRANSFORMS
from qfuzz.targets.settings import Settings
from qfuzz.targets.steps.compiler import StepCompiler
from qfuzz.targets.steps.entry import Entry, State, Use
from qfuzz.targets.steps.plan import Plan
from qfuzz.targets.steps.signatures import Parameter

_SHARES = {"preset": 15, "pass": 40, "sequence": 8, "operation": 24, "synthesis": 8, "format": 5}
_ABSENT = """symbols opaque subcircuits delay tags box moments loose-wires switch for loop-variable while repeat-until
break assign variables"""


class PennyLane(StepCompiler):
    name = "pennylane"
    title = "PennyLane"
    distribution = "pennylane"
    oldest = "0.41"
    constraints = MappingProxyType({"<0.42.3": ("autoray<0.8",), "<0.45": ("autograd<1.9",)})
    adapter = "qfuzz.targets.pennylane.hosted.adapter"
    packages = ("pennylane",)
    areas = tuple(f"pennylane.{name}" for name in ("transforms", "decomposition", "ops", "templates", "devices.qubit"))
    extras = (PennyLaneSimulators, PennyLaneLaws)
    exporters = (EXPORT.name,)
    size_measures = (
        "sum(len(op.wires) == 2 for op in compiled.operations)",
        "qml.tape.QuantumScript(compiled.operations).graph.get_depth()",
    )
    own_passes = OWN_PASSES
    wide_proofs = True
    pairing = "qfuzz.targets.pennylane.hosted.pairing"
    watching = "qfuzz.targets.pennylane.hosted.watching"
    profile = Profile(
        "pennylane",
        frozenset(SPELLINGS),
        frozenset(Feature) - set(map(Feature, _ABSENT.split())),
        measure_before_read=True,
        unconditional=(form.Measure, form.Reset),
    )
    refusals = REFUSALS
    deliberate = (
        "ValueError",
        "NotImplementedError",
        "OperatorPropertyUndefined",
        "QuantumFunctionError",
        "DeviceError",
    )
    skipped = SKIPPED
    proof_words = WORDS
    seconds_per_program = 0.08
    telling_settings = MappingProxyType({REUSED: "input changed", LABELLED: "wire labels"})
    families = (r"decomp|to_openqasm|transpile|unitary_to_rot", r"commut(ing|ation)|match", r"^default\.qubit")
    report_fields = ("System information", "Actual behavior", "Source code", "Expected behavior")
    tables = (*PIPELINES, *TRANSFORMS, *OPERATIONS, *SYNTHESIS, EXPORT)
    category_shares = _SHARES
    providers = MappingProxyType({Fact.NARROW: [["decompose"]]})

    def render(self, program: Program) -> str:
        return shallow(Renderer(program, self).source)

    def is_offered(self, entry: Entry) -> bool:
        """An entry may require several things: names, transforms, packages and a release."""
        known = {*self.info.names, *self.info.passes, *self.info.packages}
        return all(self.since(word) if word[0].isdigit() else word in known for word in entry.requires.split())

    def newcomer(self, name: str, arguments: Sequence[Parameter]) -> Entry:
        return Entry(name, lambda use: f"compiled = {name}({use.arguments('compiled')})[0][0]", withheld=["tape"])

    def initial_state(self, program: Program) -> State:
        return State(Fact.STATIC | Fact.NARROW * (program.num_qubits <= 2), program.num_qubits)

    def check(self, use: Use) -> None:
        if not use.state.has(Fact.STATIC) and not use.resolve(use.entry.gives) & Fact.STATIC:
            raise Declined(f"{use.entry.name} is written for wires that have been allocated")

    def write(self, plan: Plan) -> Recipe:
        recipe = super().write(plan)
        if not plan.uses:
            return recipe
        has_conditions = plan.uses[-1].has(Feature.IF) and plan.uses[-1].entry is not EXPORT
        problems = ["early_conditions(compiled)"] * has_conditions + [recipe.problems] * (not plan.traced)
        source = f"compiled = circuit.copy()\n{recipe.source}"
        return replace(recipe, source=source, problems=" + ".join(filter(None, problems)))

    def traced(self, program: Program, settings: Settings) -> Recipe | None:
        plan = self.follow(program, settings, traced=True)
        return self.write(plan) if plan.uses and plan.uses[-1].entry.category == "preset" else None
