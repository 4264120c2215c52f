"""BQSKit: `compile`, its passes, the methods of its circuits, and OpenQASM 2. docs/bqskit.md describes the target."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from qfuzz.program.form import Program
from qfuzz.targets.bqskit import render, state
from qfuzz.targets.bqskit.formats import DIALECT, FORMATS
from qfuzz.targets.bqskit.mapping import COMPILE, LEVELS, MAPPING, MAPPINGS
from qfuzz.targets.bqskit.operations import OPERATIONS
from qfuzz.targets.bqskit.passes import PASSES, SKIPPED, newcomer
from qfuzz.targets.compiler import Recipe, Refusal
from qfuzz.targets.own.forms import Form, OwnPasses, function_source
from qfuzz.targets.proofs import ProofWords
from qfuzz.targets.settings import Settings
from qfuzz.targets.steps.compiler import Composite, StepCompiler
from qfuzz.targets.steps.drawing import Sequences
from qfuzz.targets.steps.entry import Entry, LeadIns, State
from qfuzz.targets.steps.signatures import Parameter

_WRITERS = ("Circuit.to", "qasm_round_trip")
_ON_RUNTIME = "with Runtime() as compiler:\n    compiled, data = "
_CATEGORY_SHARES = {"preset": 3, "pass": 4, "synthesis": 1.2, "operation": 1.2, "sequence": 0.8, "format": 1.5}
_PROVIDERS: dict[int, LeadIns] = {state.Fact.FLAT: [["UnfoldPass"]]}


class BQSKit(StepCompiler):
    name = "bqskit"
    title = "BQSKit"
    distribution = "bqskit"
    packages = ("bqskit", "bqskitrs")
    oldest = "1.2"
    adapter = "qfuzz.targets.bqskit.hosted.adapter"
    pairing = "qfuzz.targets.bqskit.hosted.pairing"
    watching = "qfuzz.targets.bqskit.hosted.watching"
    profile = render.PROFILE
    tables = (*PASSES, *MAPPING, *OPERATIONS, *FORMATS)
    skipped = SKIPPED
    category_shares = _CATEGORY_SHARES
    providers = _PROVIDERS
    sequences = Sequences(longest=3)
    hashes_addresses = True  # its partitioners keep sets of bins
    areas = ("bqskit.compiler", "bqskit.passes", "bqskit.ir")
    seconds_per_program = 0.1
    importers = ("OPENQASM2Language.decode",)
    exporters = ("Circuit.to",)
    dialect = DIALECT
    telling_settings = {"untaken_branch": "a condition in the text"}  # noqa: RUF012
    checking_frames = (
        r"bqskit\.(ir\.circuit\.(get_operation|__getitem__|pop|normalize_point|check_region|straighten|fold)"
        r"|qis\..*|runtime\.worker\.map)"
    )
    deliberate = ("LangException",)
    refusals = (
        Refusal("AttributeError", r"no attribute '_qasm_name'", _WRITERS),
        Refusal("ValueError", r"is not a standard OpenQASM 2\.0 identifier", _WRITERS),
        Refusal("RuntimeError", r"^ScanPartitioner cannot handle gates larger than"),
        Refusal("ValueError", r"^Initial region is too large", ("ClusteringPartitioner",)),  # a gate exceeds a block
        Refusal("RuntimeError", r"^The trivial placement is not valid", ("TrivialPlacementPass",)),
    )
    size_measures = ("sum(op.num_qudits == 2 for op in compiled)", "compiled.depth")
    proof_words = ProofWords(
        matrix="{circuit}.get_unitary().numpy",
        comparable="list(initial) == list(final) == list(range(compiled.num_qudits))",
        matrix_and_wires="{circuit}.get_unitary().numpy, list(range({circuit}.num_qudits))",
        binding="",
        names="[f'{{op.gate}} {{list(op.location)}}' for op in {circuit}]",
        samplers=lambda experiment: iter(()),  # it has no simulator that measures
    )
    own_passes = OwnPasses(
        "Circuit",
        "import bqskit\ncircuit = bqskit.Circuit(2)\ncircuit.append_gate(bqskit.ir.gates.CNOTGate(), (0, 1))",
        Form(function_source("isinstance(compiled, Circuit) and compiled.num_qudits >= len(qubits)")),
        {
            "BasePass": Form(
                _ON_RUNTIME + "compiler.compile(circuit, {0}, True)",
                MAPPINGS,
                traced=_ON_RUNTIME + "traced(compiler, circuit, Workflow({0}), snapshot)",
            )
        },
        "a BQSKit pass or workflow",
    )

    def render(self, program: Program) -> str:
        return render.render(program)

    def initial_state(self, program: Program) -> State:
        return state.initial_state(program)

    def newcomer(self, name: str, arguments: Sequence[Parameter]) -> Entry:
        return newcomer(name)

    def composites(self) -> Iterable[Composite]:
        return LEVELS

    def sequence_weight(self, entry: Entry) -> float:
        return 0 if entry.last else super().sequence_weight(entry)

    def traced(self, program: Program, settings: Settings) -> Recipe | None:
        is_preset = any(step.name == COMPILE.name for step in settings.steps)
        return self.write(self.follow(program, settings, traced=True)) if is_preset else None
