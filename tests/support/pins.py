"""Digests of what qfuzz writes and draws for each compiler, made from recorded host facts, so that no host runs.

`make pins` records the digests again. `make pins RELEASES=qiskit==1.3.0` first records that release's host facts.
"""

import dataclasses
import functools
import hashlib
import json
import random
import sys
from pathlib import Path

from qfuzz.crashes.baseline import choose_baseline
from qfuzz.crashes.bucket import finding_id, shape_of
from qfuzz.program import codec
from qfuzz.targets.compiler import Declined, HostInfo
from qfuzz.targets.extras import Extended
from qfuzz.targets.quality.claims import TIMING_PREFIX
from qfuzz.targets.registry import compiler_class
from qfuzz.targets.relations.acceptance import Acceptance
from qfuzz.targets.target import Target

FOLDER = Path(__file__).parents[1] / "targets" / "pins"
RELEASES = sorted(path.stem for path in (FOLDER / "hosts").glob("*.json"))
_SETS = ("names", "offers")
_LEAST_DRAWS = 24  # for each subject


def read(kind, name):
    return json.loads((FOLDER / kind / f"{name}.json").read_text())


def _write(kind, name, value):
    (FOLDER / kind / f"{name}.json").write_text(json.dumps(value, indent=0, sort_keys=True) + "\n")


@functools.cache
def compiler_for(release):
    name, facts = release.partition("-")[0], read("hosts", release)
    words = {key: frozenset(facts[key].split()) for key in _SETS}
    info = HostInfo(**{**facts, **words, "passes": tuple(facts["passes"].split())})
    kind = compiler_class(name)
    return Extended(kind(info), (*kind.extras, Acceptance))


@functools.cache
def programs_for(name):
    """These are stored, so that a change to a generator leaves the pins alone."""
    lines = (FOLDER / "programs" / f"{name}.jsonl").read_text().splitlines()
    return [codec.decode_program(json.loads(line)) for line in lines]


def _digest(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:8]


def _unless_declined(function, *arguments):
    try:
        return function(*arguments)
    except Declined:
        return None


def recipe_parts(recipe):
    if recipe is None:
        return None
    contract = recipe.contract
    promise = contract.phase, contract.zero_inputs, int(contract.keeps), f"{contract.per_gate:.3g}"
    return recipe.source, recipe.layout, recipe.problems, recipe.guard, recipe.reload, promise


def known_cases(release):
    """For each known bug: its id as it would be computed now, and digests of its source and of its recipe."""
    compiler, pins = compiler_for(release), {}
    for entry in choose_baseline(None).of(compiler.name):
        finding, case = entry.finding, entry.finding.case
        shape = shape_of(case, compiler, finding.kind)
        identity = finding_id(compiler.name, finding.judgement, finding.component, shape)
        source = _unless_declined(compiler.render, case.program)
        recipe = source and case.settings.steps and _unless_declined(compiler.recipe, case.program, case.settings)
        pins[finding.id] = f"{identity} {_digest(source)} {_digest(recipe_parts(recipe or None))}"
    return pins


def _drawn(compiler, subject, program, seed):
    compiler.render(program)
    settings = compiler.draw(subject, program, random.Random(f"{subject} {seed}"))
    return settings.describe(), settings.device, recipe_parts(compiler.recipe(program, settings))


def draws(release):
    """For each subject: how many of its seeded draws were accepted, and a digest of their settings and recipes."""
    compiler, pins = compiler_for(release), {}
    programs = programs_for(compiler.name)
    programs = programs * -(-_LEAST_DRAWS // len(programs))
    for name, subject in compiler.subjects.items():
        # These start with any of the passes, so each new pass would change them.
        if subject.category != "simulator" and not name.startswith(TIMING_PREFIX):
            drawn = [_unless_declined(_drawn, compiler, name, program, seed) for seed, program in enumerate(programs)]
            pins[name] = f"{sum(map(bool, drawn))} {_digest(drawn)}"
    return pins


def record_host(spec):
    with Target(spec) as target:
        facts = {**dataclasses.asdict(target.compiler.info), "python": "3", "platform": "any"}
    words = {key: " ".join(sorted(facts[key])) for key in _SETS}
    release = f"{target.compiler.name}-{target.version}"
    _write("hosts", release, {**facts, **words, "passes": " ".join(facts["passes"])})
    return release


if __name__ == "__main__":
    for release in {*RELEASES, *map(record_host, sys.argv[1:])}:
        _write("digests", release, {"known": known_cases(release), "draws": draws(release)})
