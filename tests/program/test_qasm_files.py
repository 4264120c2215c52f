"""Files as people save them, and the public collections."""

from pathlib import Path

import pytest
from qiskit import qasm2, qasm3
from qiskit.circuit import ControlFlowOp
from qiskit.quantum_info import Operator

from qfuzz.oracles.equivalence import compare
from qfuzz.oracles.limits import THOROUGH
from qfuzz.program.expressions import equals
from qfuzz.program.form import Data, Gate, If, Measure, Program, Reset
from qfuzz.program.library import flat
from qfuzz.program.qasm import QasmError, QasmUnsupported, read_file, read_source, read_text
from qfuzz.program.qasm.limits import MAX_BYTES
from qfuzz.program.validate import validate

HEADER = "OPENQASM 2.0;\n"
CLEAN = HEADER + '// déjà vu\ninclude "qelib1.inc";\nqreg q[2];\nrx(1/2) q[0]; // half\ncx q[0], q[1];\n'
PUBLIC = Path(__file__).parents[3] / "shared" / "public-qasm"
needs_public = pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public OpenQASM files are absent")


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(" ", "\u00a0").encode(),
        CLEAN.removeprefix(HEADER).rstrip().encode(),
    ],
    ids=lambda data: str(len(data)),
)
def test_saved_forms_read_alike(tmp_path, data):
    (tmp_path / "a.qasm").write_bytes(data)
    assert read_file(tmp_path / "a.qasm") == Program.of(2, [Gate("rx", (0,), (0.5,)), Gate("cx", (0, 1))])


@pytest.mark.parametrize(("encoding", "line"), [("utf-16", 1), ("utf-16-le", 2), ("utf-32", 1), ("cp1252", 2)])
def test_another_encoding_is_refused_with_the_remedy(tmp_path, encoding, line):
    (tmp_path / "a.qasm").write_bytes(CLEAN.encode(encoding))
    with pytest.raises(QasmError, match=f"a.qasm:{line}: not UTF-8 .* save the file as UTF-8"):
        read_file(tmp_path / "a.qasm")


def test_includes_are_relative_and_report_their_own_lines(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "a.qasm").write_text('include "lib/outer.inc";\nqreg q[1];\ng q;')
    (tmp_path / "lib/outer.inc").write_text('include "inner.inc";')
    inner = tmp_path / "lib/inner.inc"
    inner.write_text("gate g a { x a; }")
    assert read_file(tmp_path / "a.qasm").body[0].definition.body == (Gate("x", (0,)),)
    for text, cause in [("\nnone;", "not defined"), ('\ninclude "outer.inc";', "itself"), ('\ninclude ".";', "find")]:
        inner.write_text(text)
        with pytest.raises(QasmError, match=f"inner.inc:2: .*{cause}"):
            read_file(tmp_path / "a.qasm")


def test_missing_empty_and_huge_files_are_refused(tmp_path):
    path = tmp_path / "a.qasm"
    with pytest.raises(QasmError, match="cannot read"):
        read_file(path)
    path.write_text("// nothing\n")
    with pytest.raises(QasmError, match="no OpenQASM"):
        read_file(path)
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(QasmUnsupported, match="size limit"):
        read_file(path)


@needs_public
def test_public_version_2_files_load_but_for_the_invalid_ones():
    refused = {}
    for path in [*PUBLIC.glob("qasmbench/*.qasm"), *PUBLIC.glob("openqasm2/*.qasm")]:
        try:
            validate(read_file(path))
        except QasmError as error:
            refused[path.stem] = error.line
    assert refused == {"vqe_uccsd_n4": 225, "invalid_gate_no_found": 5, "invalid_missing_semicolon": 3}


@needs_public
def test_public_version_3_files_load_or_name_the_construct():
    loaded = 0
    for path in PUBLIC.glob("openqasm3/*.qasm"):
        try:
            validate(read_file(path))
            loaded += 1
        except QasmError as error:
            assert error.line > 0 and not error.cause.startswith("expected"), error
    assert loaded >= 9


@needs_public
def test_each_public_invalid_statement_is_refused_with_its_line():
    lines = [line for path in PUBLIC.glob("openqasm3-invalid/*.qasm") for line in read_source(path).splitlines()]
    statements = [line for line in lines if line.strip() and not line.startswith("//")]
    assert len(statements) > 100
    for statement in statements:
        with pytest.raises(QasmError) as caught:
            read_text("\n\n" + statement)
        assert caught.value.line == 3 and "not declared" not in caught.value.cause, statement


def from_qiskit(circuit, qubits, bits):
    """Each gate as its matrix, so that nothing depends on qfuzz's own reading of a name."""
    qubit, bit = dict(zip(circuit.qubits, qubits, strict=True)), dict(zip(circuit.clbits, bits, strict=True))
    for item in circuit.data:
        op, on, into = item.operation, tuple(map(qubit.get, item.qubits)), tuple(map(bit.get, item.clbits))
        if isinstance(op, ControlFlowOp):
            subject, value = op.condition
            tested = [bit[subject]] if subject in bit else [bit[member] for member in subject]
            yield If(equals(tested, int(value)), *(tuple(from_qiskit(block, on, into)) for block in op.blocks))
        elif op.name in ("measure", "reset"):
            yield Measure(on, into) if into else Reset(on)
        elif len(on) > 4 and op.definition:
            yield from from_qiskit(op.definition, on, into)
        elif op.name != "barrier":
            yield Gate("unitary", on[::-1], data=Data(matrix=flat(Operator(op).data)))


@needs_public
def test_public_files_mean_what_they_mean_to_qiskit():
    compared = 0
    for path in sorted(set(PUBLIC.glob("*/*.qasm")) - set(PUBLIC.glob("*-invalid/*"))):
        text = read_source(path)
        try:
            known = [item for item in qasm2.LEGACY_CUSTOM_INSTRUCTIONS if f"gate {item.name} " not in text]
            circuit = (
                qasm3.loads(text) if path.parent.name == "openqasm3" else qasm2.loads(text, custom_instructions=known)
            )
        except (qasm2.QASM2ParseError, qasm3.QASM3ImporterError):
            continue
        body = from_qiskit(circuit, range(circuit.num_qubits), range(circuit.num_clbits))
        theirs = Program.of(circuit.num_qubits, list(body), circuit.num_clbits)
        assert compare(theirs, read_file(path), budget=THOROUGH).distance < 1e-9, path
        compared += 1
    assert compared >= 51
