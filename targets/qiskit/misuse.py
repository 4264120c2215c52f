"""Slightly wrong input. Any Python exception is a fair answer to it, but a panic or a dead process is not."""

from __future__ import annotations

import random

from qfuzz.targets.compiler import Declined
from qfuzz.targets.devices import line
from qfuzz.targets.qiskit.formats import LEGACY
from qfuzz.targets.qiskit.newcomers import SUPPLIED
from qfuzz.targets.qiskit.rows import INPUT, row
from qfuzz.targets.qiskit.state import Fact
from qfuzz.targets.steps.entry import Use
from qfuzz.targets.steps.options import Option
from qfuzz.targets.steps.signatures import SEEDS, Parameter, parameters

_DEVICES = ("too small", "no edges", "cut in two", "no entangler", "no instructions", "no durations")
# These search in Python, where no panic can start and a wrong limit means no end.
_SEARCHES = ("CSPLayout", "HoareOptimizer", "LookaheadSwap", "SolovayKitaev", "StochasticSwap", "TemplateOptimization")
_LOADS = {
    "qasm2.loads": f"qasm2.loads(damaged(qasm2.dumps(CIRCUIT), SEED), {LEGACY})",
    "qpy.load": "qpy.dump(CIRCUIT, file := io.BytesIO())\n    qpy.load(io.BytesIO(file.getvalue()[:-SEED]))",
}


def _tried(call: str) -> str:
    """The failed call must also leave its input as it was."""
    return f"compiled = {INPUT}\ntry:\n    {call}\nexcept Exception:\n    pass"


def _arguments(use: Use, name: str) -> list[Parameter]:
    return parameters(use.compiler.info.signatures.get(name, ""))


def _numbers(use: Use, name: str) -> list[str]:
    drawn = (one for one in _arguments(use, name) if one.values and one.name not in SEEDS)
    return [one.name for one in drawn if isinstance(one.values, list) and type(one.values[0]) in (int, float)]


def _draw_pass(rng: random.Random, use: Use) -> tuple[str, ...] | None:
    """Its name, and now and then an argument that takes a number."""
    names = [name for name in use.compiler.info.signatures if name in use.compiler.entries and name not in _SEARCHES]
    for name in rng.sample(names, len(names)):
        arguments, numbers = _arguments(use, name), _numbers(use, name)
        can_be_misled = numbers or any(one.name in SUPPLIED for one in arguments) or rng.random() < 0.2
        if can_be_misled and all(one.name in SUPPLIED or not one.is_required for one in arguments):
            return (name, rng.choice(numbers)) if numbers and rng.random() < 0.5 else (name,)
    return None


def _wrong_input(use: Use) -> str:
    name, *numbers = use.options.get("call", [""])
    if name not in use.compiler.info.signatures or not set(numbers) <= set(_numbers(use, name)):
        raise Declined("this release has no such pass or argument")
    taken, flaw = {one.name for one in _arguments(use, name)}, use["device"]
    given = [f"{key}={source}" for key, source in SUPPLIED.items() if key in taken]
    given += [f"{key}={use['number']!r}" for key in numbers] + ["seed=1"] * ("seed" in taken)
    size = max(1, use.state.width - 1) if flaw == "too small" else max(2, use.state.width)
    edges = [] if flaw == "no edges" else [edge for edge in line(size) if flaw != "cut in two" or edge[1] != size // 2]
    basis = ["rz", "sx", "x", *["cx"] * (flaw != "no entangler")] * (flaw != "no instructions")
    timing = ", durations=[16], errors=[0.01]" * (flaw != "no durations")
    device = {
        "basis": f"basis = {basis}",
        "coupling_map": f"coupling_map = CouplingMap({edges})",
        "target": f"target = make_target({size}, {basis}, {edges}{timing})" if basis else "target = Target()",
    }
    call = f"PassManager([{name}({', '.join(given)})]).run(compiled)"
    return "\n".join([*(text for key, text in device.items() if any(key in one for one in given)), _tried(call)])


def _damaged_file(use: Use) -> str:
    return _tried(
        use.value("reader", "qasm2.loads").replace("CIRCUIT", "compiled").replace("SEED", repr(use["damage"]))
    )


MISUSES = (
    row(
        "wrong_input",
        _wrong_input,
        "operation",
        share=2,
        options={
            "call": Option(_draw_pass, chance=1),
            "device": Option(_DEVICES, chance=0.7),
            "number": Option((-1, 0, 0), chance=1, default=0),
        },
        needs=Fact.HONEST_NAMES,
        breaks=0,
        last=True,
        max_size=100,
    ),
    row(
        "damaged_file",
        _damaged_file,
        "format",
        share=0.5,
        options={"reader": Option(_LOADS, chance=1), "damage": Option(range(1, 400), chance=1, default=1)},
        breaks=0,
        last=True,
        max_size=100,
    ),
)
