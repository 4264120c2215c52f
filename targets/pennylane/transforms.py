"""PennyLane's transforms from one tape to another, and the pipelines of them."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from qfuzz.program.features import Feature, gate_names
from qfuzz.program.form import Data
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import DISTRIBUTION, UP_TO_PHASE, Contract
from qfuzz.targets.devices import components, draw_device
from qfuzz.targets.pennylane.render import labels_of
from qfuzz.targets.pennylane.rows import (
    ALLCLOSE,
    EPSILON,
    LABELLED,
    NUMERICAL,
    REUSED,
    Fact,
    measures,
    transform,
    unitary,
)
from qfuzz.targets.settings import Step
from qfuzz.targets.steps.entry import Entry, Use, holding, width
from qfuzz.targets.steps.options import OFF, ON, Option, fewer

_ROTATIONS = ("RX", "RY", "RZ", "CNOT")  # every fixed decomposition ends in these
_GATE_SETS = {
    "rotations": _ROTATIONS,
    "common": (*_ROTATIONS, "Hadamard", "PauliX", "PhaseShift", "CZ", "SWAP", "Rot"),
    "controlled": (*_ROTATIONS, "Toffoli", "CRX", "CRY", "CRZ", "ControlledPhaseShift", "S", "T", "Adjoint(T)"),
}
_GRAPH_SETS = _GATE_SETS | {"cz": ("RX", "RZ", "CZ"), "rot": ("Rot", "CNOT"), "hadamard": ("Hadamard", "RZ", "CNOT")}
_SOME_GATES = Option((("RX",), ("RZ", "Rot", "PhaseShift"), ("Hadamard", "RY", "CRZ")), chance=0.15)
_ATOL = Option((0.0, 1e-12), chance=0.15)
# Each is the identity.
_PATTERNS = {
    "ssz": "qml.S(0), qml.S(0), qml.Z(0)",
    "hxhz": "qml.H(0), qml.X(0), qml.H(0), qml.Z(0)",
    "cx_x": "qml.CNOT([0, 1]), qml.X(0), qml.CNOT([0, 1]), qml.X(0), qml.X(1)",
    "cx_cz": "qml.H(1), qml.CNOT([0, 1]), qml.H(1), qml.CZ([0, 1])",
    "swap": "qml.CNOT([0, 1]), qml.CNOT([1, 0]), qml.CNOT([0, 1]), qml.SWAP([0, 1])",
    "ladder": "qml.CNOT([1, 2]), qml.CNOT([0, 1]), qml.CNOT([1, 2]), qml.CNOT([0, 1]), qml.CNOT([0, 2])",
    "toffoli": "qml.Toffoli([0, 1, 2]), qml.X(1), qml.Toffoli([0, 1, 2]), qml.X(1), qml.CNOT([0, 2])",
}
_CLIFFORD_T = frozenset({"x", "y", "z", "h", "s", "sdg", "t", "tdg", "cx", "cz", "swap"})
_CLIFFORD_T_NAMES = "Identity PauliX PauliY PauliZ Hadamard S SX T CNOT CY CZ SWAP ISWAP GlobalPhase".split()  # noqa: SIM905


def _gate_set(use: Use) -> list[str]:
    measurement = ["MidMeasure", "MidMeasureMP"] * measures(use)
    return [*_GRAPH_SETS[use["gate_set"]], "GlobalPhase", "Identity", *measurement]


def _decompose(name: str, sets: Iterable[str], options: dict[str, Option], **fields: Any) -> Entry:
    shared = {
        "gate_set": Option(tuple(sets), chance=0.8, keyword=False, default="rotations"),
        "max_expansion": Option((1, 1, 2, 3), chance=0.3, for_lead_ins=False),
    }
    row = transform("decompose", shared | options, given=lambda use: f"gate_set={_gate_set(use)}", contract=NUMERICAL)
    return replace(row, name=name, **fields)


def _is_complete(use: Use) -> bool:
    return not (use["max_expansion"] or use[REUSED])


def _with_graph(entry: Entry) -> Entry:
    return replace(entry, source=lambda use: f"with decomposition_graph():\n    {use.resolve(entry.source)}")


def _edges(use: Use) -> list[tuple[object, object]]:
    device, labels = use.device, labels_of(use.program)
    if not (device and device.edges and len(labels) <= device.num_qubits <= len(labels) + 3):
        raise Declined("routing needs a coupled device of about the circuit's size")
    if len(components(device.num_qubits, device.edges)) > 1:
        raise Declined("routing needs a connected device")
    labels += range(len(labels), device.num_qubits)
    return [(labels[first], labels[second]) for first, second in device.edges]


def _patterns(use: Use) -> str:
    return f"[{', '.join(f'qml.tape.QuantumScript([{_PATTERNS[name]}])' for name in use['patterns'])}]"


def _zx(name: str, *conditions: Any) -> Entry:
    """They are mostly given wires that are numbered in the order of their use, as PyZX's are."""
    entry = transform(
        name,
        {LABELLED: Option((True,), chance=0.1, keyword=False)},
        module="qml.transforms.zx",
        layout=lambda use: "" if use[LABELLED] else "initial = [numbers[qubit] for qubit in qubits]",
        last=True,
        contract=UP_TO_PHASE.allowing(ALLCLOSE),
        conditions=[unitary, *conditions],
        requires=f"{name} pyzx",
        max_size=20,
        max_width=5,
        share=0.4,
    )
    numbering = (
        "numbers = {wire: number for number, wire in enumerate(compiled.wires)}\n"
        "[compiled], _ = qml.map_wires(compiled, numbers)\n"
    )
    return replace(entry, source=lambda use: numbering * (not use[LABELLED]) + use.resolve(entry.source))


def _is_clifford_t(use: Use) -> bool:
    return use.is_first and gate_names(use.program) <= _CLIFFORD_T


_MATCHING: dict[str, Any] = {"conditions": [unitary], "max_size": 12, "max_width": 5, "contract": NUMERICAL}
_PEEPHOLE = (
    transform("cancel_inverses", {"recursive": replace(OFF, since="0.44", chance=0.3)}, share=2),
    transform("commute_controlled", {"direction": Option(("left",))}, share=2),
    transform("merge_rotations", {"atol": _ATOL, "include_gates": _SOME_GATES}, contract=NUMERICAL, share=2),
    transform("single_qubit_fusion", {"atol": _ATOL, "exclude_gates": _SOME_GATES}, contract=NUMERICAL, share=2),
    transform("combine_global_phases", before=[["decompose"], []], share=0.5),
    transform("remove_barrier", wants=holding(Feature.BARRIER), share=0.3),
    transform("undo_swaps", contract=Contract(phase=True, zero_inputs=True), wants=holding("swap")),
    transform(
        "unitary_to_rot", contract=UP_TO_PHASE.allowing(ALLCLOSE), before=[["QubitUnitary"], ["QubitUnitary"], []]
    ),
)
_MEMBERS = {entry.name: entry for entry in _PEEPHOLE}
_DEFAULT_PIPELINE = ("commute_controlled", "cancel_inverses", "merge_rotations", "remove_barrier")

TRANSFORMS = (
    *_PEEPHOLE,
    _decompose(
        "decompose",
        _GATE_SETS,
        {},
        problems=lambda use: f"undecomposed(compiled, {_gate_set(use)})" * _is_complete(use),
        gives=lambda use: Fact.NARROW * (_is_complete(use) and use["gate_set"] != "controlled"),
        share=4,
    ),
    _with_graph(
        _decompose(
            "decompose.graph",
            _GRAPH_SETS,
            {
                "num_work_wires": Option((1, 2), chance=0.4, since="0.43"),
                "minimize_work_wires": replace(ON, chance=0.1, since="0.44"),
            },
            breaks=lambda use: Fact.NARROW | Fact.STATIC * bool(use["num_work_wires"]),
            max_size=15,
            share=3,
        )
    ),
    transform(
        "resolve_dynamic_wires",
        {"allow_resets": OFF, "zeroed": Option((("spare",),))},
        given=lambda use: f"min_int={use.program.num_qubits}",
        gives=Fact.STATIC,
        before=[["list_decomps"]],
        wants=holding(Feature.WIDE_GATES),
        share=0.5,
    ),
    transform(
        "defer_measurements",
        contract=DISTRIBUTION,
        wants=holding(Feature.MID_MEASURE, Feature.IF),
        last=True,
        share=1.5,
    ),
    transform(
        "merge_amplitude_embedding", before=[[Step("StatePrep", Data(template="AmplitudeEmbedding"))]], share=0.4
    ),
    transform(
        "transpile",
        given=lambda use: repr(_edges(use)),
        contract=NUMERICAL,
        prefers=Fact.NARROW,
        device=lambda rng, use: draw_device(rng, use.program.num_qubits),
        layout="final = list(compiled.measurements[-1].wires)",
        problems=lambda use: f"off_device(compiled, {_edges(use)})" * (not use[REUSED]),
        conditions=[width(2, 12)],
        last=True,
        share=1.5,
    ),
    transform(
        "clifford_t_decomposition",
        module="qml",
        contract=NUMERICAL.allowing(EPSILON),
        requires="0.44",  # earlier releases use Solovay-Kitaev, which may stop short of epsilon
        problems=lambda use: (
            f"undecomposed(compiled, {[*_CLIFFORD_T_NAMES, *(f'Adjoint({name})' for name in _CLIFFORD_T_NAMES)]})"
            * (not use[REUSED])
        ),
        max_size=4,
        max_width=3,
        last=True,
    ),
    transform(
        "pattern_matching_optimization",
        {
            "patterns": Option(
                lambda rng, use: rng.sample(sorted(_PATTERNS), 2),
                chance=1,
                keyword=False,
                default=("ssz",),
                words=_PATTERNS,
                simpler=fewer,
            )
        },
        given=_patterns,
        share=1.5,
        **_MATCHING,
    ),
    transform("match_controlled_iX_gate", {"num_controls": Option((2,), chance=0.2)}, share=0.3, **_MATCHING),
    transform("match_relative_phase_toffoli", share=0.3, **_MATCHING),
    transform(
        "rowcol",
        conditions=[lambda use: use.is_first and gate_names(use.program) == {"cx"}, unitary],
        wants=holding("cx"),
        share=0.2,
    ),
    _zx("push_hadamards"),
    _zx("reduce_non_clifford"),
    _zx("todd", _is_clifford_t),
    _zx("optimize_t_count", _is_clifford_t),
    transform(
        "fold_global",
        {"scale": Option((1.5, 2, 2.7, 5), keyword=False, default=3)},
        "qml.noise",
        lambda use: repr(use["scale"]),
        conditions=[unitary],
        requires="0.42",
        share=0.3,
    ),
    transform("convert_to_numpy_parameters", share=0.2),
)


def _pipeline(use: Use) -> Sequence[str]:
    return use["pipeline"]


def _pipeline_contract(use: Use) -> Contract:
    keeps_phase = use.options.get("basis_set") != "nothing"  # outside the basis, GlobalPhase is documented to vanish
    contract = replace(NUMERICAL, phase=keeps_phase)
    for name in dict.fromkeys(_pipeline(use)):
        contract &= replace(use.resolve(_MEMBERS[name].contract), allowances=())
    return contract


def _written(use: Use) -> list[str]:
    members = [(f"qml.transforms.{name}", f"reporting(snapshot, {name!r})") for name in _pipeline(use)]
    return [part for member in members for part in member[: 1 + use.traced]]


def _compile(use: Use) -> str:
    members = ["reporting(snapshot, 'decompose')"] * use.traced + _written(use)
    pipeline = f"pipeline=[{', '.join(members)}]" * (use.traced or "pipeline" in use.options)
    return f"[compiled], _ = qml.compile({use.arguments('compiled', pipeline)})"


def _draw_pipeline(rng: random.Random, use: Use) -> list[str]:
    return rng.choices(list(_MEMBERS), [entry.share for entry in _PEEPHOLE], k=rng.randint(1, 4))


def _members(step: Step) -> list[Step]:
    return [Step(name) for name in step.options.get("pipeline", _DEFAULT_PIPELINE)]


_PIPELINE = Option(_draw_pipeline, keyword=False, default=_DEFAULT_PIPELINE, words=_MEMBERS, simpler=fewer)
_BASES = {name: repr([*gates, "GlobalPhase"]) for name, gates in _GATE_SETS.items()} | {"nothing": "[]"}
PIPELINES = (
    Entry(
        "compile",
        _compile,
        "preset",
        share=5,
        contract=_pipeline_contract,
        options={"pipeline": _PIPELINE, "basis_set": Option(_BASES, 0.4), "num_passes": Option((2, 3), 0.3)},
        members=_members,
    ),
    Entry(
        "CompilePipeline",
        lambda use: f"[compiled], _ = qml.CompilePipeline({', '.join(_written(use))})([compiled])",
        "preset",
        contract=_pipeline_contract,
        options={"pipeline": replace(_PIPELINE, chance=1)},
        requires="CompilePipeline",
        members=_members,
    ),
)

_BY_LAW = "it gives tapes whose results are combined, which the laws of the subject `measurements` check"
SKIPPED = {
    **dict.fromkeys(("split_non_commuting", "split_to_single_terms", "diagonalize_measurements"), _BY_LAW),
    **dict.fromkeys(("broadcast_expand", "batch_params"), _BY_LAW),
    "batch_input": "it splits a tape as batch_params does, by the marks of a machine-learning interface",
    **dict.fromkeys(("apply_controlled_Q", "quantum_monte_carlo"), "it builds an algorithm around the circuit"),
    **dict.fromkeys(("add_noise", "insert"), "it adds noise"),
    "mitigate_with_zne": "it extrapolates from noisy results",
    "sign_expand": "it estimates one observable from samples",
    "dynamic_one_shot": "the simulator default.qubit.one-shot runs it",
    **dict.fromkeys(("push_hadamards", "reduce_non_clifford", "todd", "optimize_t_count"), "it needs PyZX"),
    **dict.fromkeys(("clifford_t_decomposition", "fold_global"), "its entry is written for later releases"),
    "gridsynth": "it runs only in Catalyst",
    "rz_phase_gradient": "it rounds angles, and needs a catalyst state on further wires",
}
