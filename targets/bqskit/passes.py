"""BQSKit's passes. Each step gets fresh pass data, so the unitary that it aims at is that of its own input."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from qfuzz.program.features import Feature, gate_names
from qfuzz.program.walk import count_ops
from qfuzz.targets.bqskit.allowances import APPROXIMATE
from qfuzz.targets.bqskit.state import NUMERICAL, Fact
from qfuzz.targets.contract import UP_TO_PHASE
from qfuzz.targets.steps.entry import Entry, Use, holding, width
from qfuzz.targets.steps.options import OFF, ON, Option

WELL_FORMED = "malformed(compiled)"
BLOCK_SIZE = Option((2, 3, 4), chance=0.8, default=3)
_DIAGONAL = frozenset({"id", "z", "s", "sdg", "t", "tdg", "rz", "p", "u1", "cz", "cs", "cp", "cu1", "crz", "rzz"})
_PARTITIONERS = [["QuickPartitioner"], ["QuickPartitioner"], ["GroupSingleQuditGatePass"], ["ScanPartitioner"]]
_GATE_SETS = {
    "cz": "CZGate(), U3Gate()",
    "cx_rz_sx": "CNOTGate(), RZGate(), SqrtXGate()",
    "cz_rz_rx": "CZGate(), RZGate(), RXGate()",
    "iswap": "ISwapGate(), U3Gate()",
    "rzz": "RZZGate(), U3Gate()",
}
GATE_SET = Option({name: f"{{{gates}}}" for name, gates in _GATE_SETS.items()}, keyword=False)


def input_of(use: Use) -> str:
    return "circuit" if use.is_first else "compiled"


def running(use: Use, passes: str, on_runtime: bool = False) -> str:
    """Statements that set `compiled` and `data`. Only a pass that hands out tasks needs the runtime."""
    if on_runtime:
        return f"with Runtime() as compiler:\n    compiled, data = compiler.compile({input_of(use)}, [{passes}], True)"
    return f"compiled, data = run_passes({input_of(use)}, {passes})"


def _pass(name: str, options: Mapping[str, Any] | None = None, within: str = "{}", **fields: Any) -> Entry:
    """`within` is the workflow, with `{}` for the pass. `leading` gives the arguments that are no options."""
    leading: Callable[[Use], str] = fields.pop("leading", lambda use: "")
    on_runtime = fields.pop("on_runtime", "ForEachBlockPass" in within)

    def source(use: Use) -> str:
        gates = use.options.get("gateset") and use.value("gateset", None)
        model = f"SetModelPass(MachineModel({use.state.width}, gate_set={gates})), " if gates else ""
        return running(use, model + within.format(f"{name}({use.arguments(leading(use))})"), on_runtime)

    defaults: dict[str, Any] = {"contract": UP_TO_PHASE, "breaks": Fact.AS_WRITTEN, "problems": WELL_FORMED}
    return Entry(name, source, options=options or {}, **defaults | fields)


def newcomer(name: str) -> Entry:
    return _pass(name, on_runtime=True, withheld=(), needs=Fact.UNITARY, max_width=3, max_size=8)


def _partitioner(name: str, options: Mapping[str, Any], **fields: Any) -> Entry:
    conditions = [lambda use: use.program.body]
    return _pass(name, options, breaks=Fact.FLAT, conditions=conditions, after=[[], ["UnfoldPass"]], **fields)


def _rule(name: str, gate: str) -> Entry:
    return _pass(name, wants=holding(gate), requires=name, share=0.3)


def _one_qubit(name: str, options: Mapping[str, Any] | None = None, **fields: Any) -> Entry:
    """These take a circuit on one qubit, so they run on each run of such gates."""
    within = "GroupSingleQuditGatePass(), ForEachBlockPass({}), UnfoldPass()"
    return _pass(name, options, within, needs=Fact.FLAT | Fact.NAMED, max_size=30, **fields)


def _numerical(name: str, options: Mapping[str, Any] | None = None, qubits: int = 3, **fields: Any) -> Entry:
    """It optimises over the whole circuit, at a cost that grows steeply with the width."""
    conditions = [width(fields.pop("fewest", 1), qubits), lambda use: 0 < count_ops(use.program) <= 12]
    conditions += fields.pop("conditions", ())
    fields.setdefault("needs", NUMERICAL)
    fields.setdefault("contract", APPROXIMATE)
    return _pass(name, options, conditions=conditions, **fields)


def _synthesis(name: str, options: Mapping[str, Any] | None = None, **fields: Any) -> Entry:
    fields = {"needs": Fact.UNITARY, "qubits": 2, "fewest": 2, "on_runtime": True} | fields
    return _numerical(name, options, category="synthesis", last=True, **fields)


def _shannon(name: str, options: Mapping[str, Any], after: str = "", **fields: Any) -> Entry:
    """These split a VariableUnitaryGate, so the whole circuit is first made into one."""
    entry = _synthesis(name, options, qubits=4, fewest=3, contract=UP_TO_PHASE, **fields)

    def source(use: Use) -> str:
        passes = after + f"{name}({use.arguments('' if after else 'min_qudit_size=2')})"
        compile_it = f"compiled = compiler.compile(as_variable_unitary({input_of(use)}), [{passes}])"
        return f"with Runtime() as compiler:\n    {compile_it}"

    return replace(entry, source=source)


PASSES = (
    _partitioner("QuickPartitioner", {"block_size": BLOCK_SIZE}, share=2),
    _partitioner(
        "ScanPartitioner",
        {"block_size": replace(BLOCK_SIZE, keyword=False)},
        leading=lambda use: repr(use["block_size"]),
        max_width=8,
    ),
    _partitioner("GreedyPartitioner", {"block_size": BLOCK_SIZE}, max_width=5, max_size=15),
    _partitioner(
        "ClusteringPartitioner", {"block_size": BLOCK_SIZE, "num_points": (1, 2, None)}, max_width=5, max_size=15
    ),
    _partitioner("GroupSingleQuditGatePass", {}),
    _pass(
        "ExtendBlockSizePass",
        {"minimum_size": Option((3,))},
        conditions=[lambda use: use.state.width >= use.options.get("minimum_size", 1)],
        before=_PARTITIONERS,
        breaks=Fact.FLAT,
    ),
    _pass("UnfoldPass", gives=Fact.FLAT, breaks=0, before=[[], *_PARTITIONERS]),
    _pass("CompressPass", breaks=0, before=[[], ["Circuit.fold"]], share=0.3),
    _pass(
        "BlockConversionPass",
        {"convert_target": Option(("variable",), default="constant", keyword=False)},
        leading=lambda use: repr(use["convert_target"]),
        needs=Fact.UNITARY,
        breaks=Fact.NAMED | Fact.NARROW | Fact.AS_WRITTEN,
        before=[[], *_PARTITIONERS],
    ),
    _pass("ToU3Pass", {"convert_all_single_qubit_gates": ON}, needs=Fact.UNITARY),
    _pass(
        "ToVariablePass",
        {"convert_all_single_qudit_gates": ON},
        needs=Fact.UNITARY,
        breaks=Fact.NAMED | Fact.AS_WRITTEN,
    ),
    _pass("FillSingleQuditGatesPass", needs=Fact.UNITARY),
    _rule("CHToCNOTPass", "ch"),
    _rule("CNOTToCHPass", "cx"),
    _rule("CNOTToCYPass", "cx"),
    _rule("CNOTToCZPass", "cx"),
    _rule("CYToCNOTPass", "cy"),
    _rule("CZToCNOTPass", "cz"),
    _rule("SwapToCNOTPass", "swap"),
    _pass(
        "ExtractMeasurements",
        within="{}, RestoreMeasurements()",
        wants=holding(Feature.MEASURE),
        last=True,
        share=0.5,
    ),
    _pass(
        "ForEachBlockPass",
        {
            "body": Option(("CNOTToCZPass", "ToU3Pass", "GroupSingleQuditGatePass"), keyword=False, default="NOOPPass"),
            "replace_filter": Option(("less-than", "less-than-multi", "less-than-respecting-fully")),
        },
        leading=lambda use: f"{use['body']}()",
        on_runtime=True,
        needs=Fact.UNITARY,
        before=_PARTITIONERS,
        breaks=Fact.FLAT | Fact.AS_WRITTEN,
        max_size=30,
    ),
    _one_qubit("U3Decomposition"),
    _one_qubit("ZXZXZDecomposition", {"always_use_rx": ON, "always_use_u1": ON}),
    _one_qubit("GeneralSQDecomposition", share=0.3),
    _numerical("ScanningGateRemovalPass", {"start_from_left": OFF}, share=2),
    _numerical(
        "TreeScanningGateRemovalPass", {"start_from_left": OFF, "tree_depth": Option((2,))}, on_runtime=True, qubits=2
    ),
    _numerical("IterativeScanningGateRemovalPass", {"start_from_left": OFF}, on_runtime=True, share=0.5),
    _numerical(
        "ExhaustiveGateRemovalPass",
        on_runtime=True,
        first=True,
        conditions=[lambda use: count_ops(use.program) <= 4],
        share=0.5,
    ),
    _numerical(
        "SubstitutePass",
        leading=lambda use: "lambda op: op.num_qudits == 2, RXGate()",
        fewest=2,
        breaks=Fact.NAMED | Fact.AS_WRITTEN,
        share=0.5,
    ),
    _numerical(
        "Rebase2QuditGatePass",
        {"new_gate": Option({"iswap": "ISwapGate()", "cz": "CZGate()"}, keyword=False, default="cz")},
        leading=lambda use: f"CNOTGate(), {use.value('new_gate', 'cz')}",
        on_runtime=True,
        wants=holding("cx"),
        needs=NUMERICAL | Fact.NARROW,
        qubits=2,
    ),
    _numerical(
        "AutoRebase2QuditGatePass", {"gateset": GATE_SET}, on_runtime=True, needs=NUMERICAL | Fact.NARROW, qubits=2
    ),
    _synthesis("QSearchSynthesisPass", {"gateset": GATE_SET}),
    _synthesis("LEAPSynthesisPass", {"gateset": GATE_SET}),
    _synthesis(
        "PermutationAwareSynthesisPass",
        {"input_perm": ON, "output_perm": OFF},
        layout="initial, final = data.initial_mapping, data.final_mapping",
    ),
    _synthesis(
        "WalshDiagonalSynthesisPass",
        qubits=4,
        fewest=1,
        on_runtime=False,
        contract=UP_TO_PHASE,
        first=True,
        wants=holding("cp", "rzz", "crz", "rz"),
        conditions=[lambda use: gate_names(use.program) <= _DIAGONAL],
    ),
    _shannon("QSDPass", {}),
    _shannon("MGDPass", {"decompose_twice": OFF}, after="QSDPass(2), "),
    _shannon("FullQSDPass", {}),
    _shannon("BlockZXZPass", {}),
    _shannon("FullBlockZXZPass", {"perform_extract": (False,)}),
)

_REASONS = {
    "one gate can take it many seconds": "QFASTDecompositionPass QPredictDecompositionPass ExtractDiagonalPass",
    "it only runs other passes, as `compile` has it do": "IfThenElsePass WhileLoopPass DoWhileLoopPass PassGroup",
    "it reads or writes files": "LoadCheckpointPass SaveCheckpointPass RestoreIntermediatePass SaveIntermediatePass",
    "it leaves the circuit alone": """ClearAllBlockData ExtractModelConnectivityPass RestoreModelConnectivityPass
        SetModelPass SetTargetPass SetRandomSeedPass NOOPPass LogErrorPass LogPass RecordStatsPass UpdateDataPass
        StructureAnalysisPass""",
    "it is tested with ExtractMeasurements": "RestoreMeasurements",
    "it is tested with each placement pass": "ApplyPlacement",
    "it is a stage of permutation-aware mapping, which `compile` runs at level 4": """EmbedAllPermutationsPass
        PAMLayoutPass PAMRoutingPass SubtopologySelectionPass CalculatePAMErrorsPass PAMVerificationSequence
        TagPAMBlockDataPass UnTagPAMBlockDataPass""",
}
SKIPPED = {name: reason for reason, names in _REASONS.items() for name in names.split()}
