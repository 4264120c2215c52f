"""TKET, through pytket."""

from __future__ import annotations

import random
from collections.abc import Iterable

from qfuzz.program import qasm
from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Data, Program, per_program
from qfuzz.program.walk import count_ops
from qfuzz.targets.compiler import Declined, HostInfo, Recipe
from qfuzz.targets.nesting import shallow
from qfuzz.targets.settings import Settings, Step
from qfuzz.targets.steps.compiler import Composite, StepCompiler
from qfuzz.targets.steps.drawing import Sequences
from qfuzz.targets.steps.entry import UNLIMITED, Entry, Gates, State, Use
from qfuzz.targets.steps.plan import Plan
from qfuzz.targets.tket.boxes import BOXES
from qfuzz.targets.tket.combinators import COMBINATORS
from qfuzz.targets.tket.formats import FORMATS
from qfuzz.targets.tket.laws.table import TketLaws
from qfuzz.targets.tket.mapping import MAPPING, newcomer
from qfuzz.targets.tket.names import MULTI_CONTROLLED_TYPES, OP_TYPES
from qfuzz.targets.tket.operations import OPERATIONS, QUERIES
from qfuzz.targets.tket.own_passes import OWN_PASSES
from qfuzz.targets.tket.passes import PASSES, SKIPPED
from qfuzz.targets.tket.presets import PIPELINES
from qfuzz.targets.tket.proofs import WORDS
from qfuzz.targets.tket.quality import TketQuality
from qfuzz.targets.tket.rebases import REBASES
from qfuzz.targets.tket.recipe import RecipeWriter
from qfuzz.targets.tket.refusals import REFUSALS
from qfuzz.targets.tket.render import PROFILE, render
from qfuzz.targets.tket.simulators import TketSimulators
from qfuzz.targets.tket.state import PROVIDERS, Fact, entanglers, infer, initial_state
from qfuzz.targets.tket.transforms import TRANSFORMS

_SHARES = {"preset": 22, "pass": 46, "sequence": 10, "format": 10, "operation": 8, "synthesis": 4}
_TRACED = {"FullPeepholeOptimise", "PeepholeOptimise2Q", "PauliSquash", "ContextSimp"}
_TRACED |= {"DefaultMappingPass", "FullMappingPass", "CXMappingPass", "AASRouting"}
_ROUTERS = ("RoutingPass", "CustomRoutingPass", "DefaultMappingPass", "FullMappingPass", "CXMappingPass")
_SLOW = ("AASRouting", "QControlBox", "GreedyPauliSimp")
_FAMILIES = (
    r"Squash|Euler|Synthesise|Peephole|CliffordSimp|KAK|Redundancies|Optimise|ReduceSingles|CommuteThrough",
    r"Rebase|DecomposeMultiQubits|Synthesise",
    r"Mapping|Routing",
    r"^(Guided)?PauliSimp|PauliExponentials|PauliGraph|UCC",
    r"Simplify|RemoveDiscarded|prepare_circuit|separate_classical",
    r"Redundancies|ContextSimp|prepare_circuit|SimplifyInitial",
    r"PushThrough|PushCliffords",
    r"Sequence|sequence|[rR]epeat|PassSelector|^CustomPass$|from_script",
    r"qasm",
    r"pickle|from_dict|from_json",
)
_TELLING_SETTINGS = {
    "gate_name": "gate names in the text",
    "serialised": "serialised pass",
    "reused": "pass used before",
    "Circuit.replace_SWAPs": "implicit permutation",
    "xcirc": "own X circuit",
    **dict.fromkeys((*_ROUTERS, "PlacementPass", "NaivePlacementPass", "RenameQubitsPass"), "renamed qubits"),
}
_OTHER_OPERATIONS = ("Measure", "Reset", r"\w+Box", r"qif(?= \()", r"Explicit\w+", r"\w+Bits", "RangePredicate")
# How often a pass meets a circuit that a user built in one of the rarer ways.
_VARIATIONS = (("Circuit.replace_SWAPs", 0.12), ("Circuit.qubit_create", 0.03), ("Circuit.qubit_discard", 0.03))


class Tket(StepCompiler):
    name = "tket"
    title = "TKET"
    distribution = "pytket"
    oldest = "1.31"
    adapter = "qfuzz.targets.tket.hosted.adapter"
    packages = ("pytket",)
    extras = (TketSimulators, TketQuality, TketLaws)
    areas = ("pytket.passes", "pytket.circuit")
    callable_modules = r"pytket\.(_tket|passes|qasm|circuit(?!\.display))"
    importers = ("circuit_from_qasm_str",)
    exporters = ("circuit_to_qasm_str",)
    dialect = qasm.TKET
    kind_refusals = (
        r"(GateSet|NoClassicalControl|NoClassicalBits|NoSymbols|NoBarriers|MaxTwoQubitGates)Predicate"
        r"|No known decomposition|Can only build replacement circuits|Bad operation type|Cannot print command"
    )
    size_measures = ("compiled.n_2qb_gates()", "compiled.depth()")
    own_passes = OWN_PASSES
    wide_proofs = True
    pairing = "qfuzz.targets.tket.hosted.pairing"
    watching = "qfuzz.targets.tket.hosted.watching"
    profile = PROFILE
    proof_words = WORDS
    binder = "Circuit.symbol_substitution"
    binding_faults = {  # noqa: RUF012
        f"atan2 in {binder}": "misbinds_atan2",
        f"open controls in {binder}": "misbinds_open_controls",
    }
    seconds_per_program = 0.08
    refusals = REFUSALS
    # Native code raises RuntimeError for every cause, internal ones too, so that class is not listed.
    deliberate = ("QASMUnsupportedError", "QASMParseError", "DecomposeClassicalError", "NonConstError")
    native_errors = r"(Runtime|Index|Value)Error: "
    telling_settings = _TELLING_SETTINGS
    families = _FAMILIES
    operation_names = "|".join(sorted({*OP_TYPES.values(), *_OTHER_OPERATIONS}))
    skipped = SKIPPED
    tables = (*PASSES, *REBASES, *MAPPING, *TRANSFORMS, *COMBINATORS, *OPERATIONS, *FORMATS)
    category_shares = _SHARES
    providers = PROVIDERS
    sequences = Sequences(3, 5, spare=0, idle=1, lead_ins=True, share=3)
    idle = 0.12
    fingerprint = "fingerprint"

    infer = staticmethod(infer)
    newcomer = staticmethod(newcomer)

    def __init__(self, info: HostInfo) -> None:
        super().__init__(info)
        self._rendering = per_program(lambda program: render(program, info))
        self._state = per_program(lambda program: initial_state(program, self._rendering(program)))

    def render(self, program: Program) -> str:
        return shallow(self._rendering(program).source)

    def is_offered(self, entry: Entry) -> bool:
        name = entry.requires or entry.name
        return name in self.info.names or name in self.info.offers or name in self.info.passes

    def has_option(self, entry: Entry, key: str) -> bool:
        is_class = entry.category == "sequence" and "." not in entry.name  # those do not show their signatures
        if is_class or not entry.choices[key].keyword:
            return True
        return f"{entry.name}({key})" in self.info.offers or f"{entry.name}(kwargs)" in self.info.offers

    def composites(self) -> Iterable[Composite]:
        return *PIPELINES, QUERIES

    def sequence_weight(self, entry: Entry) -> float:
        return 0 if entry.guard or entry.last else entry.share * (1 if entry.kind == "pass" else 0.4)

    def variations(self, entry: Entry) -> Iterable[tuple[str, float]]:
        return () if entry.kind == "statements" else _VARIATIONS

    def contents(self, program: Program) -> frozenset[str]:
        """Gates go by TKET's names, unless there are "boxes", which hide them."""
        rendering = self._rendering(program)
        return (frozenset({"boxes"}) if rendering.has_boxes else rendering.types) | features_of(program)

    def neutral_names(self, name: str) -> Iterable[str]:
        if name == "boxes":
            return *BOXES, Feature.CUSTOM_GATES, Feature.CONTROL
        types = {**OP_TYPES, **MULTI_CONTROLLED_TYPES, "nphasedx": "NPhasedX"}
        return [gate for gate, kind in types.items() if kind == name] or [name]

    def size(self, use: Use) -> int:
        return entanglers(use.program) if use.state.has(Fact.UNCONTROLLED) else UNLIMITED

    def translation(self, gates: Gates, rng: random.Random) -> Step:
        usable = sorted(name for name in gates if not name.endswith(("Box", "Gadget")))
        needed = {"CX", "TK1"} if "TK1" in usable else {"CX", "Rz", "Rx"}
        kept = usable if rng.random() < 0.7 else rng.sample(usable, len(usable) // 2)
        return Step("AutoRebase", Data(gateset=sorted({*needed, *kept})))

    def initial_state(self, program: Program) -> State:
        return self._state(program)

    def check(self, use: Use) -> None:
        if not use.state.width:
            raise Declined("the circuit has no qubits")

    def write(self, plan: Plan) -> Recipe:
        return RecipeWriter(plan).recipe()

    def traced(self, program: Program, settings: Settings) -> Recipe | None:
        if not settings.steps or settings.steps[-1].name not in _TRACED:
            return None
        return self.write(self.follow(program, settings, traced=True))

    def patience(self, program: Program, settings: Settings) -> float | None:
        """Routing hangs so often that it cannot have the usual limit. On a small program it takes milliseconds."""
        if settings.device is None or settings.device.num_qubits > 12 or not self.hang_suspect(settings):
            return None
        entries = (self.entries.get(step.name) for step in settings.steps)  # a simulator has none
        if any(entry is None or entry.max_size < UNLIMITED or entry.name in _SLOW for entry in entries):
            return None
        return 0.1 + 0.004 * count_ops(program) + 0.004 * entanglers(program)

    def hang_suspect(self, settings: Settings) -> str | None:
        """Every mapping pass has the same router inside."""
        return "RoutingPass" if any(step.name in _ROUTERS for step in settings.steps) else None
