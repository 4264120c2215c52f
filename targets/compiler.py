"""What qfuzz needs to know about a compiler. A subclass writes Python source; it never imports its SDK.

The source runs in a host, and is copied as it is into reproducers, so it must read as a person would write it. It
needs no imports: it sees the public names of the adapter's `MODULES`, the toolkit's functions, `np` and `pi`.

`render` gives statements that set
    circuit   the SDK's circuit
    qubits    its qubit objects, in the program's order
    bits      a hashable SDK object (or key) for each of the program's bits, None for those of variables

A recipe's `source` then sets `compiled`, and must leave `circuit` as it was. Its `layout` may set
    initial, final   for each of `qubits`, the qubit object of `compiled` on which it starts and ends
    final_bits       for each of `bits`, the object that holds it in `compiled`
`initial` defaults to `qubits`, `final` to `initial`, and `final_bits` to `bits`.
"""

from __future__ import annotations

import random
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import ClassVar, Literal, Protocol

from packaging.version import Version

from qfuzz.program.features import Profile
from qfuzz.program.form import Program
from qfuzz.program.qasm import Dialect
from qfuzz.program.wants import NO_WANTS, Wants
from qfuzz.targets.backends import BackendSupport
from qfuzz.targets.claims import Claim
from qfuzz.targets.contract import Contract
from qfuzz.targets.host.answers import Raised
from qfuzz.targets.own.forms import OwnPasses
from qfuzz.targets.own.offer import Offer
from qfuzz.targets.proofs import ProofWords
from qfuzz.targets.settings import Settings, Step

CONSTRUCTION = "circuit construction"


class Declined(Exception):
    """The SDK cannot express this program, or the settings' preconditions do not hold for it."""


@dataclass(frozen=True)
class HostInfo:
    """What a host found in its environment. `names` holds those that rendered source may use."""

    version: str
    python: str
    platform: str
    passes: tuple[str, ...]
    names: frozenset[str]
    packages: Mapping[str, str]  # the versions of the adapter's `PACKAGES` that are installed
    offers: frozenset[str] = frozenset()  # what the adapter's optional `offers()` found in this release
    signatures: Mapping[str, str] = field(default_factory=dict)  # of the passes in the adapter's optional `census()`


@dataclass(frozen=True)
class Subject:
    """Something to test. A campaign shares a compiler's CPU time among its subjects in proportion to `share`.

    An `addon` lies in a further package that is slow to load, and runs only when `--pass` asks for it.
    """

    name: str
    category: Literal[
        "preset", "pass", "sequence", "operation", "synthesis", "format", "addon", "simulator", "law", "quality"
    ]
    share: float = 1.0
    wants: Wants = NO_WANTS  # some programs are made to have this


@dataclass(frozen=True)
class Recipe:
    """The source for one case.

    `guard` is an expression on `circuit`, for preconditions that only the SDK can check; where it is false the case is
    declined. `problems` is an expression that lists how `compiled` breaks what was asked of it (basis, connectivity,
    postconditions), each as "rule: detail", where the rule is a few fixed words.

    Where `compiled` is a string, it is OpenQASM, which qfuzz's own reader judges. `layout` then sets `initial`, `final`
    and `final_bits` to places in the text's order of declaration (None for a wire that the text leaves out; by default
    they keep their numbers), and may set `final_symbols` to the program's symbol for each `input` in order. `reload`
    is for reproducers: statements that load the text with the SDK, and set `compiled` and the layout afresh.
    """

    source: str
    contract: Contract
    layout: str = ""
    problems: str = ""
    guard: str = ""
    reload: str = ""
    claim: Claim | None = None  # where the last call returns no circuit; otherwise `contract` says what is claimed


@dataclass(frozen=True)
class Refusal:
    """An error that the compiler raises on purpose for input that it does not handle.

    `exception` is a class name (bases count), and `message` a regular expression to search for. Where `steps` is
    given, one of them must be in the case; `CONSTRUCTION` stands for building the circuit. An `undocumented` one
    refuses input that the documentation allows, which makes it an `unexpected-refusal`. `when` says under which
    settings the compiler has cause for it.
    """

    exception: str
    message: str
    steps: tuple[str, ...] = ()
    undocumented: bool = False
    when: Callable[[Settings], bool] | None = None


@dataclass(frozen=True)
class PassEntry:
    name: str
    status: Literal["fuzzed", "skipped", "unclassified"]
    category: str
    reason: str = ""


@cache
def _is_at_least(version: str, release: str) -> bool:
    return Version(Version(version).base_version) >= Version(release)


class Extra(Protocol):
    """Further subjects for a compiler. It is asked about the settings whose last step is one of them.

    It may also have `refusals`, `traced` and `simpler_settings`, as a compiler does. Where its steps have other names
    than its subjects, its `owns(settings)` says which settings are its own.
    """

    def list_subjects(self) -> Iterator[Subject]: ...

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings: ...

    def recipe(self, program: Program, settings: Settings) -> Recipe: ...


class Compiler(ABC):
    name: ClassVar[str]
    title: str  # as the project writes its own name
    distribution: ClassVar[str]  # the package that `name==VERSION` installs
    packages: ClassVar[tuple[str, ...]] = ()  # the names under which it and its companions are imported, its own first
    areas: ClassVar[tuple[str, ...]] = ()  # the sub-packages that `qfuzz reach` totals; by default all of `packages`
    companions: ClassVar[tuple[str, ...]] = ()  # installed beside it
    # For the releases in each range, such as "<1.2": limits on dependencies whose later releases broke them.
    constraints: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    oldest: ClassVar[str]  # the oldest supported release
    adapter: ClassVar[str]  # the module that a host loads; see `host.adapter.Adapter`
    profile: Profile
    refusals: tuple[Refusal, ...] = ()
    # An unlisted exception of one of these classes is an `unexpected-refusal`; any other is a crash.
    deliberate: tuple[str, ...] = ()
    # A pattern for the errors of native code whose message tells more than the Python frame that called it.
    native_errors: ClassVar[str] = ""
    # A pattern for each module.function that only checks its arguments. Its caller says which bug an error is.
    checking_frames: ClassVar[str] = ""
    # Options and leading steps that say more of a wrong result that needs them than any gate does, with its shape.
    telling_settings: ClassVar[Mapping[str, str]] = {}
    empty_step: ClassVar[str] = ""  # a step that converts the circuit as a pass's caller does, and changes nothing
    invariants_step: ClassVar[str] = ""  # a step that only checks the objects which the circuit was built from
    families: ClassVar[tuple[str, ...]] = ()  # patterns for the names of steps that run the same code
    operation_names: ClassVar[str] = ""  # a pattern for those that stand without quotes in its error messages
    skipped: ClassVar[Mapping[str, str]] = {}  # pass name: why it is not fuzzed
    proof_words: ClassVar[ProofWords | None] = None  # without them, reproducers carry a general interpreter
    defines_phase: ClassVar[bool] = True  # otherwise its gates are held to their matrices up to global phase
    # Its sets are ordered by the addresses of classes, which forks share, so only a restarted host sees another order.
    hashes_addresses: ClassVar[bool] = False
    binder: ClassVar[str] = "symbol binding"  # the SDK's function for it, which takes the blame for its faults
    # The binder's faults on what passes write, each with a toolkit function that finds it in an output.
    binding_faults: ClassVar[Mapping[str, str]] = {}
    seconds_per_program: ClassVar[float] = 0.03  # about ten times what it costs to make, build and check one
    report_fields: ClassVar[tuple[str, str, str, str]] = ("Versions", "What happens", "Reproducer", "Expected")

    # A compiler may lack any of the following, which `qfuzz list targets` then shows.
    extras: ClassVar[tuple[Callable[[Compiler], Extra], ...]] = ()  # its simulators and laws
    importers: ClassVar[tuple[str, ...]] = ()  # the subjects that read OpenQASM
    exporters: ClassVar[tuple[str, ...]] = ()  # and those that write it
    dialect: ClassVar[Dialect | None] = None  # the OpenQASM that it reads
    kind_refusals: ClassVar[str] = ""  # a pattern for the refusals that depend only on the kinds of operation
    size_measures: ClassVar[tuple[str, str] | None] = None  # expressions for `compiled`'s two-qubit gates and depth
    wide_proofs: ClassVar[bool] = False  # its toolkit has `matrix_steps`
    own_passes: ClassVar[OwnPasses | None] = None
    backend_support: ClassVar[BackendSupport | None] = None  # for `--backend`
    pairing: ClassVar[str] = ""  # the module that `assert_equivalent` loads; see `targets.pairing`
    callable_modules: ClassVar[str] = ""  # a pattern for those whose functions a model's exported calls may use
    watching: ClassVar[str] = ""  # the module with its hooks for `qfuzz watch`; see `targets.watching.start`

    @classmethod
    def probed_packages(cls) -> tuple[str, ...]:
        return cls.packages or (cls.distribution.replace("-", "_"),)

    @classmethod
    def lacks(cls) -> list[str]:
        capabilities = {
            "simulators": cls.extras,
            "OpenQASM import": cls.importers,
            "OpenQASM export": cls.exporters,
            "--dialect": cls.dialect,
            "refusal checks": cls.kind_refusals,
            "size proofs": cls.size_measures,
            "wide proofs": cls.wide_proofs,
            "own passes": cls.own_passes,
            "assert_equivalent": cls.pairing,
            "watch": cls.watching,
        }
        return [name for name, declared in capabilities.items() if not declared]

    def __init__(self, info: HostInfo) -> None:
        self.info = info
        self.version = Version(info.version)

    def since(self, release: str) -> bool:
        """Whether the compiler is this release or later; a development version counts as the release it leads to."""
        return _is_at_least(self.info.version, release)

    @abstractmethod
    def list_subjects(self) -> Iterator[Subject]:
        """What this release offers. A pass's subject and its step have the pass's own name."""

    @abstractmethod
    def render(self, program: Program) -> str:
        """Statements that build the program. Raises `Declined`."""

    def render_stepwise(self, program: Program) -> str:
        """The same, for an SDK that rearranges operations as it takes them, in a way that gives it no choice."""
        raise Declined("the SDK keeps operations in the order given")

    @abstractmethod
    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        """Random settings that test the subject on this program. Raises `Declined`, quickly, where none do."""

    @abstractmethod
    def recipe(self, program: Program, settings: Settings) -> Recipe:
        """Raises `Declined` where a precondition fails.

        Reduction calls this with steps, options and parts of the device left out, so it alone guards the contracts.
        """

    def traced(self, program: Program, settings: Settings) -> Recipe | None:
        """For settings that hide several passes in one step: a recipe that shows the circuit after each.

        Its source calls `snapshot(pass_name, circuit, initial, final)` after each inner transformation.
        """
        return None

    def isolate(self, name: str, program: Program, settings: Settings) -> Iterator[Settings]:
        """Settings that run one inner pass by itself, much as `settings` ran it; `program` is the input that it got."""
        if name not in self.subjects:
            return
        for seed in range(8):
            try:
                drawn = self.draw(name, program, random.Random(seed))
            except Declined:
                continue
            if drawn.device and settings.device:
                yield replace(drawn, device=settings.device)
            yield drawn

    def simpler_settings(self, settings: Settings) -> Iterator[Settings]:
        """Reductions beyond dropping steps, options and parts of the device, such as a lower optimisation level."""
        return iter(())

    def is_uncontracted(self, step: Step) -> bool:
        """Whether nothing says what the step must accept or keep, as for a pass that a new release has added."""
        return False

    def may_share_code(self, first: str, second: str) -> bool:
        """Whether one fault can show in both. Unrelated passes often make the same mistake, each in its own code."""
        names = first, second
        is_composite = any(
            ":" in name or getattr(self.subjects.get(name), "category", "") == "preset" for name in names
        )
        is_twin = first.rpartition(".")[2] == second or second.rpartition(".")[2] == first
        return is_composite or is_twin or any(all(re.search(one, name) for name in names) for one in self.families)

    def patience(self, program: Program, settings: Settings) -> float | None:
        """The CPU seconds after which this case is a suspected hang, where less than the usual limit will do."""
        return None

    def stand_ins(self, program: Program) -> list[str]:
        """The user's operations that `render` can only imitate. No check of such a program passes."""
        return []

    def as_judged(self, program: Program) -> str:
        """For reproducers: statements that give `circuit` and `compiled` the meaning by which they were judged."""
        return ""

    def offer(self, settings: Settings) -> Offer | None:
        """For a user's pass: what its contract covers, since it is tried with more."""
        return None

    def own_site(self, raised: Raised, settings: Settings) -> str:
        """For a user's code: the place in it where the error arose, which tells that error from others."""
        return ""

    def deliberate_in(self, settings: Settings) -> tuple[str, ...]:
        return self.deliberate

    def hang_suspect(self, settings: Settings) -> str | None:
        """The pass to blame for a hang, where that is not simply the last step."""
        return None

    @cached_property
    def subjects(self) -> dict[str, Subject]:
        return {subject.name: subject for subject in self.list_subjects()}

    def catalogue(self) -> list[PassEntry]:
        """Every subject, and every further pass of the installed release."""
        entries = []
        for name, subject in self.subjects.items():
            caveat = "it has no contract, so its meaning is not checked" * self.is_uncontracted(Step(name))
            entries.append(PassEntry(name, "fuzzed", subject.category, caveat))
        for name in self.info.passes:
            if name in self.skipped and name not in self.subjects:
                entries.append(PassEntry(name, "skipped", "pass", self.skipped[name]))
            elif name not in self.subjects:
                entries.append(PassEntry(name, "unclassified", "pass", "qfuzz does not know how to call it"))
        return entries
