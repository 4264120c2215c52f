"""Two builds of one compiler, whose planted passes differ."""

import functools
import pickle

from qfuzz.targets.compiler import Recipe, Subject
from qfuzz.targets.contract import EXACT
from qfuzz.targets.target import Target, TargetSpec
from support.planted import FAULTS, InlinePool, PlainQiskit, Planted

OLD, NEW = "qiskit==1.9", "qiskit"
SOURCES = {
    **FAULTS,
    "Pads": "compiled = compiled.copy()\nif compiled.num_qubits > 1:\n    compiled.cx(0, 1)\n    compiled.cx(0, 1)",
    "Dawdles": "sum(range(200_000))",
    "DropsLoneT": "if 't' in compiled.count_ops() and compiled.size() > 2:\n    compiled = compiled.copy_empty_like()",
    "DropsFirstT": "if compiled.size() < 3 and 't' in compiled.count_ops():\n    compiled = compiled.copy_empty_like()",
    "DoublesT": FAULTS["DropsT"].replace("if item.name != 't'", "for _ in range(1 + (item.name == 't'))"),
}
SOURCES["DropsAnyT"] = f"{SOURCES['DropsFirstT']}\n{SOURCES['DropsLoneT']}"
SOURCES["DropsTAndPads"] = f"{SOURCES['DropsT']}\n{SOURCES['Pads']}"
# What each pass does in the old version, and in the new.
PASSES = {
    "Breaks": ("Identity", "DropsT"),
    "Mends": ("Raises", "Identity"),
    "Stays": ("SwapsOperands", "SwapsOperands"),
    "StaysFlaky": ("Flaky", "Flaky"),
    "StaysInOtherWords": ("DropsT", "DropsTAndPads"),
    "GoesWrongOtherwise": ("DropsT", "DoublesT"),
    "GainsABug": ("SwapsOperands", "TwoBugs"),
    "Widens": ("DropsFirstT", "DropsAnyT"),
    "Grows": ("Identity", "Pads"),
    "Shrinks": ("Pads", "Identity"),
    "Slows": ("Identity", "Dawdles"),
}


@functools.cache
def version(text):
    class Versioned(Planted):
        def list_subjects(self):
            return (Subject(name, "pass") for name in PASSES)

        def recipe(self, program, settings):
            sources = (SOURCES[PASSES[step.name][text == NEW]] for step in settings.steps)
            return Recipe("\n".join(["compiled = circuit", *sources]), EXACT)

    return Target(TargetSpec("qiskit"), PlainQiskit, extras=[Versioned])


class PicklingPool(InlinePool):
    def submit(self, job, terms):
        super().submit(pickle.loads(pickle.dumps(job)), terms)
        self.ended[-1] = job, self.ended[-1][1]
