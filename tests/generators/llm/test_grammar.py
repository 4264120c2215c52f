import math
import random
import re

import pytest
from qiskit import QuantumCircuit

from qfuzz.generators.llm.grammar import qasm_grammar, qiskit_grammar
from qfuzz.generators.llm.openqasm import OpenQasm
from qfuzz.generators.llm.salvage import code_blocks, salvage
from qfuzz.program.features import gate_names
from qfuzz.targets.qiskit.gates import METHODS

_TOKEN = re.compile(r'"(?:\\.|[^"])*"|\[.-.\]|\{\d+,\d+\}|\w+|\S')


def sample(rules, rule, rng):
    """A random sentence of a GBNF rule."""
    tokens = _TOKEN.findall(rules[rule])[::-1]

    def choice():
        options = [[]]
        while tokens and (token := tokens.pop()) != ")":
            if token == "|":
                options.append([])
            elif token == "?" or token[0] == "{":
                low, high = (0, 1) if token == "?" else map(int, token[1:-1].split(","))
                options[-1][-1:] *= rng.randint(low, high)
            elif token == "(":
                options[-1].append(choice())
            elif token[0] == '"':
                options[-1].append(lambda text=token[1:-1]: text.replace("\\n", "\n").replace('\\"', '"'))
            elif token[0] == "[":
                options[-1].append(lambda span=token: chr(rng.randint(ord(span[1]), ord(span[3]))))
            else:
                options[-1].append(lambda name=token: sample(rules, name, rng))
        return lambda: "".join(part() for part in rng.choice(options))

    return choice()()


@pytest.mark.parametrize(("qubits", "bits"), [(1, 0), (2, 1), (4, 2)])
def test_every_sentence_of_the_grammar_is_valid(qubits, bits):
    rules = dict(line.split(" ::= ") for line in qasm_grammar(qubits, bits, ["ecr", "qft", "c4x"]).splitlines())
    rng, gates = random.Random(qubits), set()
    for _ in range(120):
        found = salvage(sample(rules, "root", rng), OpenQasm())
        assert not found.mended and found.programs[0].num_qubits == qubits
        gates |= gate_names(found.programs[0])
    assert "u3" in gates and ("ecr" in gates) == (qubits > 1)


@pytest.mark.parametrize(("qubits", "bits"), [(1, 0), (4, 2)])
def test_every_sentence_of_the_python_grammar_runs(qubits, bits):
    rules = dict(line.split(" ::= ") for line in qiskit_grammar(qubits, bits, METHODS).splitlines())
    rng, names = random.Random(qubits), set()
    for _ in range(120):
        scope = {"pi": math.pi}
        exec(code_blocks(sample(rules, "root", rng))[0], scope)  # no model wrote this
        assert isinstance(scope["circuit"], QuantumCircuit) and scope["circuit"].num_qubits == qubits
        names |= scope["circuit"].count_ops().keys()
    assert "u" in names and ({"ecr", "if_else", "measure"} <= names) == (qubits > 1)
