"""OpenQASM 2, and pickling, by which every circuit reaches the runtime."""

from __future__ import annotations

from qfuzz.program import qasm
from qfuzz.program.features import gate_names
from qfuzz.program.qasm.dialects import Construct, Dialect, Language
from qfuzz.program.qasm.naming import DeclaredNames
from qfuzz.program.qasm.vocabulary import QELIB1, QELIB1_ADDITIONS, words
from qfuzz.targets.bqskit.passes import input_of
from qfuzz.targets.bqskit.render import bits_of
from qfuzz.targets.bqskit.state import Fact
from qfuzz.targets.contract import UP_TO_PHASE
from qfuzz.targets.steps.entry import Entry, Use
from qfuzz.targets.steps.openqasm import SPELLING, literal, program_text
from qfuzz.targets.steps.options import Option

_STANDARD = QELIB1 | QELIB1_ADDITIONS
_CONSTRUCTS = frozenset({Construct.BARRIER, Construct.FUNCTIONS, Construct.POWERS, Construct.PRODUCTS})
DIALECT = Dialect("bqskit", Language(_STANDARD | words("cs iswap ryy"), _CONSTRUCTS), None)
# The reader's grammar has `if`, which no circuit can hold. A condition that never holds leaves the meaning alone.
_UNTAKEN = "creg never[1];\nif (never == 1) x {}[0];\n"
_DECODE = "OPENQASM2Language().decode"


def _names(use: Use) -> DeclaredNames:
    return qasm.declared_names(use.program, 2, use.options.get("spelling"))


def _import(use: Use) -> str:
    text = program_text(use, 2, DIALECT)
    if use.options.get("untaken_branch"):
        text = f"{text.rstrip()}\n{_UNTAKEN.format(_names(use).qubits[0][0])}"
    return f"compiled = {_DECODE}{literal(text)}"


def _is_standard(use: Use) -> bool:
    """The writer calls further gates by names that only BQSKit's own reader knows."""
    return gate_names(use.program) <= _STANDARD


FORMATS = (
    Entry(
        "OPENQASM2Language.decode",
        _import,
        "format",
        share=4,
        contract=UP_TO_PHASE,
        options={"spelling": SPELLING, "untaken_branch": Option((True,), chance=0.02, keyword=False)},
        layout=lambda use: f"final_bits = {list(map(tuple, _names(use).bits))!r}",
        first=True,
        last=True,
        kind="import",
    ),
    Entry(
        "Circuit.to",
        lambda use: f"compiled = {input_of(use)}.to('qasm')",
        "format",
        share=3,
        contract=UP_TO_PHASE,
        needs=Fact.NAMED,
        conditions=[_is_standard],
        before=[[], [], ["QuickPartitioner"]],
        layout=lambda use: f"final_bits = declared_bits(compiled, {bits_of(use.program)!r})",
        reload=f"compiled = {_DECODE}(compiled)",
        last=True,
    ),
    Entry(
        "qasm_round_trip",
        lambda use: f"compiled = {_DECODE}({input_of(use)}.to('qasm'))",
        "format",
        contract=UP_TO_PHASE,
        needs=Fact.UNITARY,
        conditions=[lambda use: not (_is_standard(use) and use.state.has(Fact.NAMED))],
        last=True,
    ),
    Entry("pickle", lambda use: f"compiled = pickle.loads(pickle.dumps({input_of(use)}))", "format", share=0.5),
)
