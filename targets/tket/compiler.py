"""TKET, through pytket."""

from __future__ import annotations

import contextlib
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from qfuzz.program import qasm
from qfuzz.program.form import Data, Program, per_program
from qfuzz.program.walk import count_ops
from qfuzz.targets.compiler import Compiler, Declined, HostInfo, Recipe, Subject
from qfuzz.targets.devices import draw_device
from qfuzz.targets.nesting import shallow
from qfuzz.targets.settings import Device, Settings, Step
from qfuzz.targets.tket.combinators import COMBINATORS
from qfuzz.targets.tket.drawing import add_subject, entanglers, has_work, prepare, require_affordable
from qfuzz.targets.tket.formats import FORMATS
from qfuzz.targets.tket.mapping import MAPPING
from qfuzz.targets.tket.names import OP_TYPES
from qfuzz.targets.tket.operations import OPERATIONS, QUERIES
from qfuzz.targets.tket.own_passes import OWN_PASSES
from qfuzz.targets.tket.passes import PASSES, SKIPPED
from qfuzz.targets.tket.pipeline import Pipeline, initial_state
from qfuzz.targets.tket.presets import PIPELINES, peephole_members
from qfuzz.targets.tket.rebases import REBASES
from qfuzz.targets.tket.refusals import REFUSALS
from qfuzz.targets.tket.render import PROFILE, render
from qfuzz.targets.tket.simulators import TketSimulators
from qfuzz.targets.tket.transforms import TRANSFORMS

ENTRIES = (*PASSES, *REBASES, *MAPPING, *TRANSFORMS, *COMBINATORS, *OPERATIONS, *FORMATS)
SEQUENCE, QUERYING = "sequence", "queries"
_SHARES = {"preset": 22, "pass": 46, "sequence": 10, "format": 10, "operation": 8, "synthesis": 4}
_WITH_MEMBERS = ("DefaultMappingPass", "FullMappingPass", "CXMappingPass", "AASRouting", "PauliSquash", "ContextSimp")
_ROUTERS = ("RoutingPass", "CustomRoutingPass", "DefaultMappingPass", "FullMappingPass", "CXMappingPass")
_SLOW = ("AASRouting", "QControlBox", "GreedyPauliSimp")
_FAMILIES = (
    r"Squash|Euler|Synthesise|Peephole|CliffordSimp|KAK|Redundancies|Optimise|ReduceSingles|CommuteThrough",
    r"Rebase|DecomposeMultiQubits|Synthesise",
    r"Mapping|Routing",
    r"^(Guided)?PauliSimp|PauliExponentials|PauliGraph|UCC",
    r"Simplify|RemoveDiscarded|prepare_circuit|separate_classical",
    r"PushThrough|PushCliffords",
    r"Sequence|sequence|[rR]epeat|PassSelector",
    r"qasm",
    r"pickle|from_dict|from_json",
)
_TELLING_SETTINGS = {
    "gate_name": "gate names in the text",
    "serialised": "serialised pass",
    "Circuit.replace_SWAPs": "implicit permutation",
    "xcirc": "own X circuit",
    **dict.fromkeys((*_ROUTERS, "PlacementPass", "NaivePlacementPass", "RenameQubitsPass"), "renamed qubits"),
}
_OTHER_OPERATIONS = ("Measure", "Reset", r"\w+Box", r"qif(?= \()", r"Explicit\w+", r"\w+Bits", "RangePredicate")
_WIDENING = ("QControlBox", "CircBox", "ConjugationBox", "CustomGate")


class Tket(Compiler):
    name = "tket"
    title = "TKET"
    distribution = "pytket"
    oldest = "1.31"
    adapter = "qfuzz.targets.tket.hosted.adapter"
    packages = ("pytket",)
    extras = (TketSimulators,)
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
    profile = PROFILE
    plain_matrices = ("circuit.get_unitary()", "compiled.get_unitary()")
    binder = "Circuit.symbol_substitution"
    seconds_per_program = 0.08
    refusals = REFUSALS
    # Native code raises RuntimeError for every cause, internal ones too, so that class is not listed.
    deliberate = ("QASMUnsupportedError", "QASMParseError", "DecomposeClassicalError", "NonConstError")
    native_errors = r"(Runtime|Index|Value)Error: "
    telling_settings = _TELLING_SETTINGS
    families = _FAMILIES
    operation_names = "|".join(sorted({*OP_TYPES.values(), *_OTHER_OPERATIONS}))
    skipped = SKIPPED

    def __init__(self, info: HostInfo) -> None:
        super().__init__(info)
        present = {*info.passes, *info.names, *info.offers}
        self.entries = {entry.name: entry for entry in ENTRIES if (entry.requires or entry.name) in present}
        self._chainable = [entry for entry in self.entries.values() if not entry.guard and not entry.reload]
        self._weights = [entry.share * (1 if entry.kind == "pass" else 0.4) for entry in self._chainable]
        self._rendering = per_program(lambda program: render(program, info))
        self._state = per_program(lambda program: initial_state(program, self._rendering(program)))

    def list_subjects(self) -> Iterator[Subject]:
        subjects = [Subject(entry.name, entry.category, entry.share) for entry in self.entries.values()]
        subjects += [Subject(SEQUENCE, "sequence", 3), *(Subject(name, "preset", 4) for name in PIPELINES)]
        subjects.append(Subject(QUERYING, "operation", 2.5))
        totals: Counter[str] = Counter()
        for subject in subjects:
            totals[subject.category] += subject.share  # type: ignore[assignment]
        for subject in subjects:
            yield replace(subject, share=_SHARES[subject.category] * subject.share / totals[subject.category])

    def render(self, program: Program) -> str:
        return shallow(self._rendering(program).source)

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        if subject == QUERYING:
            return self._draw_queries(program, rng)
        if subject == SEQUENCE:
            chosen = rng.choices(self._chainable, self._weights, k=rng.randint(3, 5))
        else:
            chosen = [self.entries[subject]] if subject in self.entries else []
        on_device = not chosen or any(entry.on_device for entry in chosen)
        pipeline = self._start(program, _draw_device(rng, program) if on_device else None)
        if subject == SEQUENCE:
            for entry in chosen:
                with contextlib.suppress(Declined):
                    add_subject(pipeline, entry, rng)
            if len(pipeline.steps) < 2:
                raise Declined("too few of the passes take this program")
        elif chosen:
            if not has_work(pipeline, chosen[0], rng):
                raise Declined(f"{subject} has nothing to do on this program")
            add_subject(pipeline, chosen[0], rng)
            if subject in _WIDENING:
                pipeline.add(Step("DecomposeBoxes"))
        elif subject in PIPELINES:
            for step in PIPELINES[subject](rng):
                require_affordable(pipeline, self.entries[step.name])
                prepare(pipeline, self.entries[step.name], rng)
                pipeline.add(step)
        else:
            raise Declined(f"TKET {self.info.version} has no {subject}")
        return Settings(tuple(pipeline.steps), pipeline.device if pipeline.uses_device else None)

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        return self._follow(program, settings.device, settings.steps).recipe()

    def traced(self, program: Program, settings: Settings) -> Recipe | None:
        if not settings.steps:
            return None
        *before, last = settings.steps
        members = peephole_members(last.name, last.options)
        if members is None and last.name not in _WITH_MEMBERS:
            return None
        whole = self.recipe(program, settings)
        pipeline = self._follow(program, settings.device, tuple(before))
        if members is None:
            initial, final, _ = pipeline.places("unit")
            pipeline.lines += [
                "def after(unit, config):",
                "    if 'StandardPass' in config:",
                f"        snapshot(config['StandardPass']['name'], unit.circuit, {initial}, {final})",
                f"{pipeline.call(*pipeline.site(last))}.apply(compiled.copy(), lambda unit, config: None, after)",
            ]
        else:
            initial, final, _ = pipeline.places()
            pipeline.lines.append("staged = compiled.copy()")
            for member in members:
                entry = self.entries[member.name]
                _, site = pipeline.site(last)
                options = Data({**entry.defaults, **member.options})
                call = pipeline.call(replace(entry, arguments=""), replace(site, options=options))
                pipeline.lines += [f"{call}.apply(staged)", f"snapshot({member.name!r}, staged, {initial}, {final})"]
        pipeline.add(last)
        return replace(whole, source=pipeline.source())

    def isolate(self, name: str, program: Program, settings: Settings) -> Iterator[Settings]:
        for step in settings.steps[-1:]:
            for member in dict.fromkeys(peephole_members(step.name, step.options) or ()):
                if member.name == name:
                    yield Settings((member,))
            if name in self.entries:
                shared = {key: value for key, value in step.options.items() if key in self.entries[name].defaults}
                yield Settings((Step(name, Data(shared)),), settings.device)
        yield from super().isolate(name, program, settings)

    def simpler_settings(self, settings: Settings) -> Iterator[Settings]:
        """Replaces a composite pass by its members, and drops single members of gate sets and pass lists."""
        for at, step in enumerate(settings.steps):
            members = peephole_members(step.name, step.options) or []
            if (entry := self.entries.get(step.name)) is not None:
                inner = (*{**entry.defaults, **step.options}.get("members", ()), *entry.runs)
                common = Data({key: value for key, value in step.options.items() if key in ("verified", "serialised")})
                members += [Step(name, common) for name in inner]
            variants = [[member] for member in dict.fromkeys(members)] + ([members] if len(members) > 1 else [])
            for key in step.options.keys() & {"gateset", "singleqs", "members", "also_squash", "rewrites"}:
                items = step.options[key]
                shorter = (items[:index] + items[index + 1 :] for index in range(len(items)))
                variants += [[Step(step.name, Data(step.options, **{key: fewer}))] for fewer in shorter if fewer]
            for variant in variants:
                yield replace(settings, steps=(*settings.steps[:at], *variant, *settings.steps[at + 1 :]))

    def patience(self, program: Program, settings: Settings) -> float | None:
        """Routing hangs so often that it cannot have the usual limit. On a small program it takes milliseconds."""
        if settings.device is None or settings.device.num_qubits > 12 or not self.hang_suspect(settings):
            return None
        entries = (self.entries.get(step.name) for step in settings.steps)  # a simulator has none
        if any(entry is None or entry.costly or entry.name in _SLOW for entry in entries):
            return None
        return 0.1 + 0.004 * count_ops(program) + 0.004 * entanglers(program)

    def hang_suspect(self, settings: Settings) -> str | None:
        """Every mapping pass has the same router inside."""
        return "RoutingPass" if any(step.name in _ROUTERS for step in settings.steps) else None

    def _draw_queries(self, program: Program, rng: random.Random) -> Settings:
        """A query costs less than reading the circuit back, so one case asks many. They walk the wires of bits too."""
        pipeline = self._start(program, None)
        if not program.num_bits and rng.random() < 0.8:
            raise Declined("the program has no bits")
        names = [name for name in QUERIES if name in self.entries and rng.random() < 0.8]
        for name in ["DecomposeBoxes"] * (rng.random() < 0.2) + (names or ["Circuit.depth"]):
            pipeline.add(Step(name))
        return Settings(tuple(pipeline.steps))

    def _start(self, program: Program, device: Device | None) -> Pipeline:
        return Pipeline(self.entries, self.info, program, self._state(program), device)

    def _follow(self, program: Program, device: Device | None, steps: tuple[Step, ...]) -> Pipeline:
        pipeline = self._start(program, device)
        for step in steps:
            pipeline.add(step)
        return pipeline


def _draw_device(rng: random.Random, program: Program) -> Device:
    """TKET's couplings always have a direction, which most passes ignore."""
    device = draw_device(rng, program.num_qubits, directed=rng.random() < 0.5)
    if device.num_qubits > max(27, 2 * program.num_qubits):  # placement would search until its time limit
        return _draw_device(rng, program)
    return replace(device, directed=False)
