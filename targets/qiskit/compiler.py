"""Qiskit, as the rest of qfuzz sees it."""

from __future__ import annotations

import random
from collections.abc import Iterable

from qfuzz.program import qasm
from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Program
from qfuzz.program.native import formulas, stand_ins
from qfuzz.targets.compiler import Recipe
from qfuzz.targets.contract import NO_MEANING
from qfuzz.targets.qiskit import rules
from qfuzz.targets.qiskit.analysis import ANALYSES
from qfuzz.targets.qiskit.backends import BACKEND_SUPPORT
from qfuzz.targets.qiskit.formats import COMPILED_ROUND_TRIP, FORMATS
from qfuzz.targets.qiskit.gates import CLASSES
from qfuzz.targets.qiskit.hardware import Hardware
from qfuzz.targets.qiskit.ibm import IBM
from qfuzz.targets.qiskit.laws.table import QiskitLaws
from qfuzz.targets.qiskit.lead_ins import LEAD_INS
from qfuzz.targets.qiskit.library import SPELLINGS
from qfuzz.targets.qiskit.mapping import MAPPING
from qfuzz.targets.qiskit.misuse import MISUSES
from qfuzz.targets.qiskit.newcomers import newcomer
from qfuzz.targets.qiskit.operations import OPERATIONS
from qfuzz.targets.qiskit.own_passes import OWN_PASSES
from qfuzz.targets.qiskit.passes import PASSES, PLANTED
from qfuzz.targets.qiskit.presets import LEVELS, PRESETS
from qfuzz.targets.qiskit.proofs import WORDS
from qfuzz.targets.qiskit.quality import QiskitQuality
from qfuzz.targets.qiskit.recipe import write_recipe
from qfuzz.targets.qiskit.refusals import REFUSALS
from qfuzz.targets.qiskit.render import render
from qfuzz.targets.qiskit.rows import CALLBACK, reusable
from qfuzz.targets.qiskit.simulators import Aer
from qfuzz.targets.qiskit.skipped import SKIPPED
from qfuzz.targets.qiskit.state import contents, initial_state, lowered_size
from qfuzz.targets.qiskit.synthesis import FUNCTIONS, plugins
from qfuzz.targets.settings import Settings
from qfuzz.targets.steps.compiler import Composite, StepCompiler
from qfuzz.targets.steps.drawing import Sequences
from qfuzz.targets.steps.entry import Entry, Gates, State, Use

_CATEGORY_SHARES = {"preset": 22, "sequence": 8, "format": 11, "operation": 5, "synthesis": 6, "pass": 50, "addon": 10}
_LACKS = {Feature.INVERTED_MEASURE, Feature.REPEAT_UNTIL, Feature.MOMENTS, Feature.OPAQUE}

_FAMILIES = (
    r"Commutative|Collect(Cliffords|LinearFunctions)|LightCone|TemplateOptimization",
    r"HighLevelSynthesis|OptimizeAnnotated|Unroll(3q|Custom)|[dD]ecompose$|Translat",  # by the gates' definitions
    r"UnitarySynthesis|ConsolidateBlocks|TwoQubit|Split2Q|qs_decomposition",
    r"Optimize1qGates.|OneQubitEuler",
    r"Sabre",
    r"^Pad|DynamicalDecoupling",
    r"AerSimulator",
)
_TELLING_SETTINGS = {"do_commutative_analysis": "commutative analysis"}


class Qiskit(StepCompiler):
    name = "qiskit"
    title = "Qiskit"
    distribution = "qiskit"
    companions = ("qiskit-qasm3-import", "qiskit-aer", "z3-solver", "python-constraint")
    oldest = "1.2"
    adapter = "qfuzz.targets.qiskit.hosted.adapter"
    packages = ("qiskit", "qiskit_aer")
    extras = (Aer, QiskitLaws, QiskitQuality)
    areas = (
        "qiskit.transpiler",
        "qiskit.synthesis",
        "qiskit.circuit",
        "qiskit.qasm2",
        "qiskit.qasm3",
        "qiskit.qpy",
        "qiskit.converters",
    )
    importers = ("qasm2.loads", "qasm3.loads")
    exporters = ("qasm2.dumps", "qasm3.dumps")
    dialect = qasm.QISKIT
    kind_refusals = r"not supported by the pass|no rule found to expand|Unable to convert"
    size_measures = ("compiled.size(lambda item: len(item.qubits) == 2 and item.name != 'barrier')", "compiled.depth()")
    own_passes = OWN_PASSES
    backend_support = BACKEND_SUPPORT
    wide_proofs = True
    pairing = "qfuzz.targets.qiskit.hosted.pairing"
    watching = "qfuzz.targets.qiskit.hosted.watching"
    profile = Profile("qiskit", frozenset({*CLASSES, *SPELLINGS, "clifford"}), frozenset(Feature) - _LACKS)
    refusals = REFUSALS
    native_errors = r"PanicException: not implemented: "
    telling_settings = _TELLING_SETTINGS
    families = _FAMILIES
    callable_modules = r"qiskit\.(circuit|compiler|converters|dagcircuit|passm|qasm|quantum_|synthesis|transpiler|_acc)"
    empty_step = "circuit_to_dag"
    invariants_step = "gate construction"
    deliberate = ("QiskitError",)
    skipped = SKIPPED
    proof_words = WORDS
    binder = "QuantumCircuit.assign_parameters"
    report_fields = ("Environment", "What is happening?", "How can we reproduce the issue?", "What should happen?")
    tables = (
        *PRESETS,
        *map(reusable, (*PASSES, *MAPPING)),
        *ANALYSES,
        *OPERATIONS,
        *LEAD_INS,
        *FUNCTIONS,
        *FORMATS,
        *MISUSES,
        *IBM,
    )
    category_shares = _CATEGORY_SHARES
    providers = rules.PROVIDERS
    sequences = Sequences(spare=9, idle=0.1, repeat=0.15, device=Hardware(coupled=0.35, directed=0.15, target=0.3))

    fingerprint = "outline"

    newcomer = staticmethod(newcomer)
    check = staticmethod(rules.check)
    infer = staticmethod(rules.infer)
    write = staticmethod(write_recipe)

    def render(self, program: Program) -> str:
        return render(program, self)

    def stand_ins(self, program: Program) -> list[str]:
        return stand_ins(program)

    def as_judged(self, program: Program) -> str:
        return "circuit, compiled = with_formulas(circuit), with_formulas(compiled)" if formulas(program) else ""

    def is_offered(self, entry: Entry) -> bool:
        is_installed = super().is_offered(entry) or entry.requires in (*self.info.packages, *self.info.passes)
        return is_installed and (entry.category != "pass" or entry.name in self.info.passes)

    def composites(self) -> Iterable[Composite]:
        planted = PLANTED if "TemplateOptimization" in self.entries else PLANTED[1:]
        return *LEVELS, COMPILED_ROUND_TRIP, *planted, *plugins(self.info.passes)

    def sequence_weight(self, entry: Entry) -> float:
        return 0 if entry.contract == NO_MEANING or entry.last else super().sequence_weight(entry)

    def initial_state(self, program: Program) -> State:
        return initial_state(program)

    def contents(self, program: Program) -> frozenset[str]:
        return contents(program)

    def neutral_names(self, name: str) -> Iterable[str]:
        return {"entangling": (), "barriers": (Feature.BARRIER,)}.get(name, (name,))

    def size(self, use: Use) -> int:
        return lowered_size(use.program)

    def translation(self, gates: Gates, rng: random.Random) -> str:
        """The device of a step that `accepts` only some gates has those as its basis."""
        return "BasisTranslator"

    def traced(self, program: Program, settings: Settings) -> Recipe | None:
        plan = self.follow(program, settings, traced=True)
        return self.write(plan) if any(CALLBACK in source for source in plan.sources) else None
