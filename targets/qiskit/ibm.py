"""The passes and fake backends of IBM's runtime. Its import takes seconds, so they run only when asked for."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from qfuzz.program.features import Feature
from qfuzz.targets.contract import EXACT, NO_MEANING, UP_TO_PHASE
from qfuzz.targets.qiskit.allowances import TWO_QUBIT_SYNTHESIS
from qfuzz.targets.qiskit.hardware import Hardware, is_timed
from qfuzz.targets.qiskit.passes import assumes_zeros
from qfuzz.targets.qiskit.rows import CALLBACK, INPUT, SEED, row
from qfuzz.targets.qiskit.state import RESTRUCTURES, TIMING, Fact
from qfuzz.targets.steps.entry import Entry, Text, Use, holding
from qfuzz.targets.steps.options import OFF, ON, Option

_PACKAGE = "qiskit-ibm-runtime"
_TIMED = Hardware(coupled=1, timed=1, fixed_angles=0)
_READY = Fact.NO_STORES | Fact.ROUTED | Fact.TRANSLATED | Fact.DIRECTED
_ISA = Hardware(bases=(("rz", "sx", "x", "cx"), ("rz", "sx", "x", "ecr"), ("rz", "sx", "x", "rx", "rzz", "cz")))
_SCHEDULER = Option({name: f"ibm.scheduling.{name}ScheduleAnalysis" for name in ("ALAP", "ASAP")}, keyword=False)
_SEQUENCES = {"XX": "[XGate(), XGate()]", "XY4 or XX": "[[XGate(), YGate()] * 2, [XGate(), XGate()]]"}
_PLUGINS = ("ibm_backend", "ibm_dynamic_circuits", "ibm_dynamic_and_fractional")
# Each kind of entangler, coupling and set of instructions. The first is the plainest.
_BACKENDS = (
    *("FakeManilaV2", "FakeYorktownV2", "FakeJakartaV2", "FakeGuadalupeV2"),
    *("FakeCairoV2", "FakePeekskill", "FakeTorino", "FakeFractionalBackend"),
)


def _pass(name: str, members: Text, setup: str = "", closing: str = "", **fields: Any) -> Entry:
    def source(use: Use) -> str:
        lines = ["from qiskit_ibm_runtime.transpiler import passes as ibm", setup, f"taken = {INPUT}"]
        return "\n".join(
            filter(None, [*lines, f"compiled = PassManager([{use.resolve(members)}]).run(taken)", closing])
        )

    return row(f"ibm.{name}", source, "addon", guard=f"has_runtime({name!r})", requires=_PACKAGE, last=True, **fields)


def _padding(name: str, leading: Text, options: dict[str, Option], **fields: Any) -> Entry:
    def members(use: Use) -> str:
        padder = f"ibm.{name}({use.arguments(use.resolve(leading), 'target=target')})"
        return f"{use.value('scheduler', 'ALAP')}(target=target), {padder}"

    return _pass(
        name,
        members,
        options={"scheduler": _SCHEDULER, "schedule_idle_qubits": ON, **options},
        needs=_READY,
        conditions=[lambda use: is_timed(use.device), _has_only_branches],
        problems=_timing_problems,
        breaks=TIMING | Fact.TRANSLATED,
        device=_TIMED,
        max_size=200,
        **fields,
    )


def _timing_problems(use: Use) -> str:
    """IBM's schedulers stretch measurements and resets to start in groups, and time each block by itself."""
    is_one_block = use.state.has(Fact.FLAT) and not holding(Feature.MEASURE, Feature.RESET, "initialize")(use)
    return "mistimed(compiled, target)" if is_one_block and "fill_very_end" not in use.options else ""


def _has_only_branches(use: Use) -> bool:
    return not use.has(Feature.FOR, Feature.WHILE, Feature.SWITCH, Feature.BOX)


def _on_backend(use: Use) -> str:
    arguments = use.arguments(INPUT, "backend", f"seed_transpiler={use['seed']!r}")
    return f"backend = fake_backend({use['backend']!r})\ncompiled = transpile({arguments}{CALLBACK})"


IBM = (
    _pass(
        "FoldRzzAngle", "ibm.FoldRzzAngle()", problems="outside_bounds(compiled, 'rzz', pi / 2)", wants=holding("rzz")
    ),
    _pass(
        "ConvertIdToDelay",
        "ibm.ConvertIdToDelay(target.durations(), 'x')",
        conditions=[lambda use: use.device and is_timed(use.device) and "x" in use.device.basis],
        problems="left_over(compiled, ['id'])",
        wants=holding("id"),
        device=_TIMED,
    ),
    _pass(
        "ConvertToMidCircuitResetAndMeasure",
        "ibm.ConvertToMidCircuitResetAndMeasure(device)",
        "from qiskit_ibm_runtime.circuit import MidCircuitMeasure, MidCircuitReset\ndevice = Target(num_qubits=1000)\n"
        "device.add_instruction(MidCircuitMeasure())\ndevice.add_instruction(MidCircuitReset())",
        "converted, compiled = compiled, with_plain_measurements(compiled)",
        needs=Fact.FLAT | Fact.NO_STORES,
        problems="wrongly_converted(converted)",
        wants=holding(Feature.MEASURE),
    ),
    _pass(
        "ConvertISAToClifford",
        "ibm.ConvertISAToClifford()",
        contract=NO_MEANING,
        needs=Fact.FLAT | Fact.BOUND | Fact.NO_STORES | Fact.TRANSLATED,
        conditions=[
            lambda use: use.device and use.device.basis in _ISA.bases and not use.has(Feature.RESET, Feature.DELAY)
        ],
        problems="wrongly_rounded(compiled, taken)",
        device=_ISA,
    ),
    _padding("PadDelay", "", {"fill_very_end": OFF}),
    _padding(
        "PadDynamicalDecoupling",
        lambda use: f"dd_sequences={use.value('sequences', 'XX')}, pulse_alignment=target.pulse_alignment",
        # It takes seconds for ticks, so `insert_multiple_cycles` asks for a billion cycles and fills the memory.
        {"sequences": Option(_SEQUENCES, keyword=False), "skip_reset_qubits": OFF},
        contract=UP_TO_PHASE,
    ),
    row(
        "ibm.fake_backends",
        _on_backend,
        "addon",
        share=4,
        contract=lambda use: replace(EXACT.allowing(TWO_QUBIT_SYNTHESIS), zero_inputs=assumes_zeros(use)),
        options={
            "backend": Option(_BACKENDS, chance=1, keyword=False, default=_BACKENDS[0]),
            "optimization_level": Option((0, 1, 3), chance=0.7),
            "translation_method": Option(_PLUGINS),
            "qubits_initially_zero": OFF,
            "seed": SEED,
        },
        needs=Fact.HONEST_NAMES,
        guard=lambda use: f"has_runtime({use['backend']!r})",
        problems="unsupported(compiled, backend.target)",
        breaks=RESTRUCTURES,
        moves="layout",
        max_width=5,
        max_size=400,
        last=True,
        requires=_PACKAGE,
    ),
)
