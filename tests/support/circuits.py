"""Short ways to write small programs, and to plant a fault after a real compiler's step."""

from dataclasses import replace

from qfuzz.program.form import Gate, Measure, Program
from qfuzz.program.walk import bits_of, qubits_of


def gate(name, *operands):
    """Integers are qubits, and floats are angles."""
    qubits = tuple(operand for operand in operands if isinstance(operand, int))
    return Gate(name, qubits, tuple(operand for operand in operands if isinstance(operand, float)))


def measure(qubit, bit):
    return Measure((qubit,), (bit,))


def program(*body, qubits=0, bits=0):
    width, count = (max(wires, default=-1) + 1 for wires in (qubits_of(body), bits_of(body)))
    return Program.of(max(qubits, width), body, max(bits, count))


def spoiling(kind, step, statements):
    """The compiler, with these statements run after settings that end in `step`."""

    class Spoiled(kind):
        def recipe(self, program, settings):
            recipe = super().recipe(program, settings)
            if settings.steps[-1].name != step:
                return recipe
            return replace(recipe, source=f"{recipe.source.rstrip()}\n{statements}\n")

        def traced(self, program, settings):
            return None

    return Spoiled
