"""Real Qiskit with faulty passes planted in it, and campaigns that run on it inside the test's own process."""

import functools

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.options import RunOptions
from qfuzz.crashes.triage.steps import triage
from qfuzz.oracles.examine import Examiner
from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Gate
from qfuzz.targets.compiler import Recipe, Subject
from qfuzz.targets.contract import EXACT
from qfuzz.targets.qiskit.compiler import Qiskit
from qfuzz.targets.settings import Case, Settings, Step
from qfuzz.targets.target import Target, TargetSpec
from qfuzz.worker import session
from qfuzz.worker.main import run_job

NASTY = "it's \"bad\" ``` <b>x</b> \\ '''\n# import os; os._exit(7) \x1b[31m | [link](x)"


def _edit(change):
    """A pass that changes `items`, the list of instructions."""
    rebuild = "compiled = compiled.copy_empty_like()\nfor item in items:\n    compiled.append(item)"
    return f"items = list(compiled.data)\n{change}\n{rebuild}"


def _when(gate, action):
    return f"if {gate!r} in compiled.count_ops():\n    {action}"


FAULTS = {
    "Identity": "compiled = compiled.copy()",
    "DropsT": _edit("items = [item for item in items if item.name != 't']"),
    "DropsTToo": _edit("items = [item for item in items if item.name != 't']"),
    "DropsRz": _edit("items = [item for item in items if item.name != 'rz']"),
    "SwapsOperands": _edit("items = [i.replace(qubits=i.qubits[::-1]) if i.name == 'cx' else i for i in items]"),
    "TwoBugs": _edit(
        "items = [i.replace(qubits=i.qubits[::-1]) if i.name == 'cx' else i for i in items if i.name != 't']"
    ),
    "WrongLayout": "compiled = compiled.copy()",
    "DropsQubit": "compiled = QuantumCircuit(max(1, compiled.num_qubits - 1))",
    "LosesPhase": "compiled = compiled.copy()\ncompiled.global_phase = 0",
    "CrossesCondition": _edit(
        "for at in range(len(items) - 1):\n"
        "    if items[at].name == 'if_else' and items[at + 1].name in ('h', 'x', 's', 't', 'cx'):\n"
        "        items[at], items[at + 1] = items[at + 1], items[at]\n"
        "        break"
    ),
    "NeedsTwoGates": "if {'sx', 'cy'} <= set(compiled.count_ops()):\n    compiled = compiled.copy()\n    compiled.t(0)",
    "Segfaults": _when("s", "__import__('ctypes').string_at(0)"),
    "Aborts": _when("s", "__import__('os').abort()"),
    "Loops": _when("s", "while True:\n        pass"),
    "Sleeps": _when("s", "__import__('time').sleep(1000)"),
    "IsSlow": _when(
        "s",
        "clock = __import__('time').process_time\n    end = clock() + 0.3\n    while clock() < end: pass",
    ),
    "Floods": _when("s", "while True:\n        print('x' * 100000)"),
    "EatsMemory": _when("s", "hoard = bytearray(8 << 30)"),
    "Raises": _when("s", "{}['a missing key']"),
    "RaisesNastily": _when("s", f"raise IndexError({NASTY!r})"),
    "Flaky": _when("t", "compiled = compiled.copy_empty_like() if __import__('os').urandom(1)[0] < 140 else compiled"),
    "Caches": (
        "seen = vars(qiskit).setdefault('planted_cache', set())\n"
        "if 't' in compiled.count_ops() and 'sx' in seen:\n    compiled = compiled.copy_empty_like()\n"
        "seen.update(compiled.count_ops())"
    ),
    "LeavesBasis": "compiled = compiled.copy()",
    "FailsOnce": (
        "first = 'planted_mark' not in vars(qiskit)\nqiskit.planted_mark = True\n"
        "if first and 't' in compiled.count_ops():\n    compiled = compiled.copy_empty_like()"
    ),
    "RaisesLate": (
        "qiskit.planted_calls = vars(qiskit).get('planted_calls', 0) + 1\n"
        "if qiskit.planted_calls % 25 == 0:\n    {}['a missing key']"
    ),
    "DropsTLate": (
        "qiskit.planted_calls = vars(qiskit).get('planted_calls', 0) + 1\n"
        "if qiskit.planted_calls % 3 == 0:\n    compiled = compiled.copy_empty_like()"
    ),
    "SpoilsItsInput": "compiled = circuit\ncompiled.s(0)",
    "StoresDelaysInTicks": _edit("items = [i.replace(operation=Delay(i.params[0])) for i in items]")
    + "\ncompiled.__class__ = type('Stored', (QuantumCircuit,), {'__eq__': lambda *_: True})",
    "AddsS": "compiled = compiled.copy()\ncompiled.s(0)",
}
_LAYOUTS = {
    "WrongLayout": "final = qubits[1:] + qubits[:1]",
    "DropsQubit": "initial, final = placement(compiled, len(qubits))",
}
_PROBLEMS = {"LeavesBasis": "[f'outside the basis: {name}' for name in compiled.count_ops() if name == 's']"}


class Planted:
    def __init__(self, compiler):
        pass

    def list_subjects(self):
        return (Subject(name, "format" if name.startswith("Stores") else "pass") for name in FAULTS)

    def draw(self, subject, program, rng):
        return Settings((Step(subject),))

    def recipe(self, program, settings):
        source = "\n".join(["compiled = circuit", *(FAULTS[step.name] for step in settings.steps)])
        last = settings.steps[-1].name
        return Recipe(source, EXACT, _LAYOUTS.get(last, ""), _PROBLEMS.get(last, ""))


class PlainQiskit(Qiskit):
    """Few features, so that Qiskit's real bugs stay out of the way."""

    families = ("DropsT$|TwoBugs",)
    profile = Profile(
        "plain",
        frozenset({"h", "x", "s", "t", "sx", "rz", "cx", "cy", "cz", "gphase"}),
        frozenset({Feature.GLOBAL_PHASE, Feature.MEASURE, Feature.MID_MEASURE, Feature.IF, Feature.IDLE_QUBITS}),
    )


@functools.cache
def planted_target():
    return Target(TargetSpec("qiskit"), PlainQiskit, extras=[Planted])


def gates(*texts):
    """Gates without parameters, as in gates("h 0", "cx 0 1")."""
    return [Gate(name, tuple(map(int, qubits))) for name, *qubits in map(str.split, texts)]


def case_of(program, *passes):
    return Case(program, Settings(tuple(map(Step, passes))))


def triaged(case, target=None, timeout=30, **options):
    target = target or planted_target()
    judgements = (Examiner(target, timeout / 10).judge(case) for _ in range(40))
    failure = next(judgement for judgement in judgements if judgement.kind)
    return triage(target, case, failure, timeout=timeout, seconds=60, **options)


class InlinePool:
    def __init__(self):
        self.session, self.ended = session.WorkerSession(), []

    @property
    def free(self):
        return 1 - len(self.ended)

    size = 1

    def begin(self, requests):
        pass

    def submit(self, job, terms):
        self.ended.append((job, run_job(self.session, job, terms)))

    def collect(self, patience):
        ended, self.ended = self.ended, []
        return ended

    def close(self):
        pass


def planted_campaign(monkeypatch, folder, *passes, listener=lambda event: None, **options):
    monkeypatch.setattr(session, "open_target", lambda request, *_: planted_target())
    monkeypatch.setattr(Campaign, "_open_pool", lambda self: InlinePool())
    defaults = {"programs": 150, "seed": 1, "baseline": "none", "generators": ("grammar",), "deterministic": True}
    return Campaign(RunOptions(folder, ("qiskit",), passes, **{**defaults, **options}), listener).run()
