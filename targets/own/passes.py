"""The source that runs a user's pass, for each form that a pass may have."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Program
from qfuzz.program.gates import GATES
from qfuzz.targets.compiler import Declined, Recipe, Subject
from qfuzz.targets.own.offer import Offer
from qfuzz.targets.own.promise import parse_promise
from qfuzz.targets.settings import Settings, Step

# What a pass must take. Gates on four qubits are left out, as Qiskit's synthesis borrows idle qubits for them.
DEFAULT_GATES = frozenset(name for name, spec in GATES.items() if 1 <= spec.num_qubits <= 3)
DEFAULT_FEATURES = (Feature.BARRIER, Feature.MEASURE, Feature.MID_MEASURE, Feature.RESET)


@dataclass(frozen=True)
class Form:
    """`source` and `traced` have `{0}` for the user's object."""

    source: str
    layout: str = ""
    problems: str = ""
    traced: str = ""


def _function(is_circuit: str) -> str:
    return f'compiled = {{0}}(circuit.copy())\nassert {is_circuit}, "the result is no circuit on the input\'s qubits"'


_PLACED = "initial, final = placement(compiled, len(qubits){})\nfinal_bits = bits_by_position(compiled, bits)"
_QISKIT = Form("compiled = PassManager([{0}]).run(circuit)", _PLACED.format(", compiled.layout"), "malformed(compiled)")
_TKET = Form(
    "unit = CompilationUnit(circuit)\n{0}.apply(unit)\ncompiled = unit.circuit",
    "initial, final = followed(qubits, unit.initial_map), followed(qubits, unit.final_map)\n"
    "final_bits = followed(bits, unit.initial_map)",
    "malformed(compiled)",
)
_TKET_TRACED = """\
def after(unit, config):
    if 'StandardPass' in config:
        name = config['StandardPass'].get('label') or config['StandardPass']['name']
        snapshot(name, unit.circuit, followed(qubits, unit.initial_map), followed(qubits, unit.final_map))
{0}.apply(circuit.copy(), lambda unit, config: None, after)
"""
FORMS = {
    ("qiskit", "pass"): _QISKIT,
    ("qiskit", "analysis"): replace(_QISKIT, layout=_PLACED.format("")),  # a layout that it chooses is not applied
    ("qiskit", "manager"): replace(
        _QISKIT,
        source="compiled = {0}.run(circuit)",
        traced="compiled = {0}.run(circuit, callback=tracer(snapshot, circuit, bits, len(qubits)))",
    ),
    ("qiskit", "function"): replace(
        _QISKIT, source=_function("isinstance(compiled, QuantumCircuit) and compiled.num_qubits >= len(qubits)")
    ),
    ("tket", "pass"): _TKET,
    ("tket", "sequence"): replace(_TKET, traced=_TKET_TRACED + _TKET.source),
    ("tket", "transform"): Form("compiled = circuit.copy()\n{0}.apply(compiled)", problems=_TKET.problems),
    ("tket", "function"): Form(_function("isinstance(compiled, Circuit)"), problems=_TKET.problems),
    ("cirq", "function"): Form(
        _function("isinstance(compiled, cirq.AbstractCircuit)"), problems="early_controls(compiled.all_operations())"
    ),
}


class OwnPass:
    """An `Extra`. `found` is what `hosted.survey` said of it; `words` go after those on the object itself."""

    def __init__(self, name: str, found: Mapping[str, Any], words: str, whole: Profile) -> None:
        self.name = name
        self.promise = parse_promise(f"{found['contract']} {words}")
        covered = self.promise.narrow(whole, DEFAULT_GATES, DEFAULT_FEATURES)
        self.profile = self.promise.widen(whole, covered)
        self.offer = Offer(covered)
        self._form = FORMS[found["target"], found["form"]]
        self._object = "under_test()" if found["made"] else "under_test"
        module, _, attribute = name.partition(":")
        self._imports = (
            f"# Run this in the folder that has {module}, or name that folder in QFUZZ_FOLDER.\n"
            f"if {module!r} not in sys.modules:\n"
            "    sys.path.insert(0, os.environ.get('QFUZZ_FOLDER', os.getcwd()))\n"
            "    sys.path += map(str, pathlib.Path(sys.argv[0]).resolve().parents)\n"
            f"from {module} import {attribute} as under_test\n\n"
        )

    def list_subjects(self) -> Iterator[Subject]:
        yield Subject(self.name, "pass")

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        if not self.offer.stands(program):
            raise Declined("the pass has refused a feature of this program")
        return Settings((Step(self.name),))

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        if len(settings.steps) > 1:
            raise Declined("a user's pass runs alone")
        self.promise.require(self.profile, program)
        form = self._form
        return Recipe(self._source(form.source), self.promise.contract, form.layout, form.problems)

    def traced(self, program: Program, settings: Settings) -> Recipe | None:
        if not self._form.traced:
            return None
        return replace(self.recipe(program, settings), source=self._source(self._form.traced))

    def _source(self, template: str) -> str:
        return self._imports + template.format(self._object)
