"""The published methods, and what `--method`, `--generator`, `--transform` and `--oracle` make of a run."""

from __future__ import annotations

from dataclasses import dataclass, replace

from qfuzz.campaign.options import RunOptions
from qfuzz.generators.registry import GENERATORS
from qfuzz.oracles.narrowing import MORPHQ_TEST, ORACLES, QDIFF_TEST, KsTest, Oracles
from qfuzz.program.errors import UsageError, unknown_name
from qfuzz.store.origins import DIFFERENTIAL
from qfuzz.targets.registry import DEFAULT_TARGETS, installed_converters
from qfuzz.transforms.registry import chosen_transforms
from qfuzz.worker.activities import activities
from qfuzz.worker.scope import Scope

MODEL = "llm"  # the generator that is a feed, and no activity


@dataclass(frozen=True)
class Method:
    """Its generator is an activity, or the model. With `categories`, every program meets each subject of those."""

    generator: str
    oracles: tuple[str, ...]
    transforms: tuple[str, ...] = ()
    test: KsTest = MORPHQ_TEST
    categories: tuple[str, ...] = ()


METHODS = {
    "morphq": Method("morphq", ("crash", "ks"), ("morphq",)),
    "qdiff": Method("qdiff", ("crash", "ks"), ("qdiff",), QDIFF_TEST),
    "fuzz4all": Method(MODEL, ("crash",), categories=("preset", "format")),
}
_NO_METHOD = Method("", ORACLES)


def method_of(options: RunOptions) -> Method:
    if options.method is None:
        return _NO_METHOD
    if options.method.lower() not in METHODS:
        raise unknown_name("method", options.method, METHODS, f"use {', '.join(METHODS)}")
    return METHODS[options.method.lower()]


def completed(options: RunOptions) -> RunOptions:
    """With the method's own choices where the user made none. No published method is steered by its results.

    The converters take seconds to start, so only a run that names the differential activity gets them unasked.
    """
    method = method_of(options)
    if DIFFERENTIAL in options.generators and not options.targets and not options.passes:
        options = replace(options, targets=(*DEFAULT_TARGETS, *installed_converters()))
    if method is _NO_METHOD:
        return options
    if set(options.generators) - {method.generator}:
        raise UsageError(f"--method {options.method} has its own generator, so it takes no --generator")
    transforms, oracles = options.transforms or method.transforms, options.oracles or method.oracles
    return replace(options, generators=(method.generator,), transforms=transforms, oracles=oracles, guided=False)


def choose_work(options: RunOptions) -> tuple[dict[str, float], Scope]:
    """The share of each activity that is to run, and what they keep to. The options are `completed`."""
    known = activities()
    for name in options.generators:
        if name not in known and name != MODEL:
            raise unknown_name("generator", name, [*known, MODEL], "`qfuzz list generators` shows them")
    for name in options.oracles:
        if name not in ORACLES:
            raise unknown_name("oracle", name, ORACLES, f"use {', '.join(ORACLES)}")
    names, sources = [name for name in options.generators if name != MODEL], []
    if options.transforms:  # the generators then write the sources
        chosen_transforms(options.transforms)
        sources = [name for name in names if name in GENERATORS]
        names = [name for name in names if name not in GENERATORS]
        if (names or sources or not options.generators) and not any(known[name].transforms for name in names):
            names.append("metamorphic")
    elif not options.generators:
        names = [name for name, activity in known.items() if activity.share]
    oracles = Oracles(frozenset(options.oracles or ORACLES), method_of(options).test)
    return {name: known[name].share or 0.1 for name in names}, Scope(options.transforms, tuple(sources), oracles)
