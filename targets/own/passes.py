"""A user's pass as a subject."""

from __future__ import annotations

import linecache
import random
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from qfuzz.program.features import CONTROL_FLOW, Feature, Profile, features_of
from qfuzz.program.form import Barrier, Program
from qfuzz.program.gates import GATES
from qfuzz.program.walk import is_unitary
from qfuzz.targets.compiler import Declined, Recipe, Refusal, Subject
from qfuzz.targets.contract import Contract, Keeps
from qfuzz.targets.host.answers import Raised
from qfuzz.targets.own.forms import OwnPasses
from qfuzz.targets.own.offer import Offer
from qfuzz.targets.own.promise import parse_promise
from qfuzz.targets.settings import Settings, Step

# What a pass must take. Gates on four qubits are left out, as an SDK's synthesis may borrow idle qubits for them.
DEFAULT_GATES = frozenset(name for name, spec in GATES.items() if 1 <= spec.num_qubits <= 3)
DEFAULT_FEATURES = (Feature.BARRIER, Feature.MEASURE, Feature.MID_MEASURE, Feature.RESET)
MOST_RELABELLED = 5
_RELABELLED = "initial, final = likeliest_placement(unitary, circuit, qubits, compiled, wires_of(compiled))"


def is_plainly_unitary(program: Program) -> bool:
    is_flat = features_of(program).isdisjoint({*CONTROL_FLOW, Feature.BOX, Feature.VARIABLES})
    return is_flat and not program.bindings and is_unitary(op for op in program.body if not isinstance(op, Barrier))


def line_mark(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"[:6]


class OwnPass:
    """An `Extra`. `found` is what `hosted.survey` said of it; `words` go after those on the object itself."""

    def __init__(self, name: str, found: Mapping[str, Any], words: str, whole: Profile, forms: OwnPasses) -> None:
        self.name = name
        self.promise = parse_promise(f"{found['contract']} {words}")
        covered = self.promise.narrow(whole, DEFAULT_GATES, DEFAULT_FEATURES)
        self.profile = self.promise.widen(whole, covered)
        self.offer = Offer(covered, forms.borrows)
        self.refusals = tuple(Refusal(error.rpartition(".")[2], "", (name,)) for error in self.promise.refuses)
        self._form = forms.classes.get(found["form"], forms.function)
        self._files: Mapping[str, str] = found["files"]
        self._object = "under_test()" if found["made"] else "under_test"
        module, _, attribute = name.partition(":")
        self._imports = (
            f"# Run this in the folder that has {module}, or name that folder in QFUZZ_FOLDER.\n"
            f"if {module!r} not in sys.modules:\n"
            "    sys.path.insert(0, os.environ.get('QFUZZ_FOLDER', os.getcwd()))\n"
            "    sys.path += map(str, pathlib.Path(sys.argv[0]).resolve().parents)\n"
            f"from {module} import {attribute} as under_test\n\n"
        )

    def list_subjects(self) -> Iterator[Subject]:
        yield Subject(self.name, "pass")

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        if not self.offer.stands(program):
            raise Declined("the pass has refused a feature of this program")
        return Settings((Step(self.name),))

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        if len(settings.steps) > 1:
            raise Declined("a user's pass runs alone")
        self.promise.require(self.profile, program)
        form, contract = self._form, self.promise.contract
        if self.promise.relabels and is_plainly_unitary(program):
            if program.num_qubits > MOST_RELABELLED:
                raise Declined("the program is too wide to look for its qubits in the output")
            return Recipe(self._source(form.source), contract, _RELABELLED, form.problems)
        if self.promise.relabels:
            if Feature.MEASURE not in features_of(program):
                raise Declined("only measurements can show where the qubits of this program went")
            contract = contract & Contract(zero_inputs=True, keeps=Keeps.DISTRIBUTION)
        may_drop = form.dropped and (self.promise.drops_idle or contract.keeps is not Keeps.STATE)
        layout = f"{form.layout}\n{form.dropped}" if may_drop else form.layout
        return Recipe(self._source(form.source), contract, layout, form.problems)

    def traced(self, program: Program, settings: Settings) -> Recipe | None:
        if not self._form.traced:
            return None
        return replace(self.recipe(program, settings), source=self._source(self._form.traced))

    def site(self, raised: Raised) -> str:
        """The innermost line of the user's. It goes by its text, so that an edit elsewhere keeps the finding's id."""
        for module, function, number in reversed(raised.frames):
            if module in self._files:
                lines = [line.strip() for line in linecache.getlines(self._files[module])[:number]] or [""]
                return f"{module}.{function}#{line_mark(f'{lines[-1]} {lines.count(lines[-1])}')}"
        return self.name

    def _source(self, template: str) -> str:
        return self._imports + template.format(self._object)
