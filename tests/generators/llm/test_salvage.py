import pytest

from qfuzz.generators.llm.openqasm import OpenQasm
from qfuzz.generators.llm.salvage import salvage
from qfuzz.generators.llm.soundness import is_sound
from qfuzz.program import qasm
from qfuzz.program.features import gate_names

HEAD = 'OPENQASM 2.0;\ninclude "qelib1.inc";\nqreg q[2];\ncreg c[2];\n'
BODY = "h q[0];\ncx q[0], q[1];\n"
BELL = qasm.read_text(HEAD + BODY)


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        (HEAD + BODY, False),
        (f"Sure! Here it is:\n\n```qasm\n{HEAD}{BODY}```\n\nIt's a Bell pair; try `x q[0];`.", False),
        (f"<think>```\n{HEAD}x q[0];\n```</think>\n```\n{HEAD}{BODY}```".replace("\n", "\r\n"), False),
        (f"Here it is:\n{HEAD}{BODY}That's all, isn't it?", True),
        (f"```qasm\n{HEAD}{BODY}rz(pi/", True),
        (f"```qasm\n{HEAD}{BODY}gate unfinished a {{\n  h a;\n  x", True),
        (f"{HEAD}h q[0];\nteleport q[0];\ncx q[1], q[1];\nrx q[0];\nx q[7];\ncx q[0], q[1];", True),
        (f"{HEAD}h q[0]  # no semicolon\ncx q[0], q[1]\n", True),
        (f"{HEAD}h q[0]; bad q[0]; cx q[0], q[1];", True),
        (f"{HEAD}h q[0];\nif (nothing == 1)\n{{\n  x q[0];\n}}\ncx q[0], q[1];\n}}", True),
        (f'{HEAD}include "/etc/passwd";\n{BODY}', True),
        (BODY, True),
    ],
)
def test_the_program_is_found(text, mended):
    found = salvage(text, OpenQasm())
    assert [program.body for program in found.programs] == [BELL.body]
    assert found.mended == mended


def test_each_program_of_a_reply_is_taken():
    found = salvage(f"```\n{HEAD}{BODY}{HEAD}x q;\n```\nand\n```qasm\n{HEAD}y q;\n```", OpenQasm())
    assert list(map(gate_names, found.programs)) == [{"h", "cx"}, {"x"}, {"y"}]


@pytest.mark.parametrize(
    "text",
    [
        "I cannot help with that.",
        "```",
        "\0{{{{((((",
        HEAD,
        HEAD + "h q[0];",
        HEAD + "measure q -> c;",
        HEAD + "qreg wide[5000];\n" + BODY,
        HEAD + "rz(1e30) q[0];\n" + BODY,
        HEAD + "opaque mystery a;\nmystery q[0];\n" + BODY,
        'OPENQASM 3;\ninclude "stdgates.inc";\nqubit[2] q;\nfor int i in [0:9000] { h q[0]; }\n',
        'OPENQASM 3;\ninclude "stdgates.inc";\nqubit[2] q;\npow(100000) @ t q[0];\n' + BODY,
    ],
)
def test_what_would_waste_or_wrong_a_compiler_gives_no_program(text):
    assert is_sound(BELL)
    assert not any(map(is_sound, salvage(text, OpenQasm()).programs))
