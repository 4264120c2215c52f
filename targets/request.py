"""From what a user asked for to a running target."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from qfuzz.program.form import NO_DATA, Data
from qfuzz.targets.calls.subject import Calls
from qfuzz.targets.client import NEVER, TargetError
from qfuzz.targets.command.compiler import command_terms
from qfuzz.targets.command.line import CommandLine
from qfuzz.targets.command.target import CommandTarget
from qfuzz.targets.masking import OWN_PREFIX, PLACEHOLDER, conceal
from qfuzz.targets.own.promise import parse_promise
from qfuzz.targets.own.target import OwnPassTarget, check_name, target_of_each
from qfuzz.targets.registry import DEFAULT_TARGETS, compiler_class, compiler_classes
from qfuzz.targets.relations.acceptance import Acceptance
from qfuzz.targets.relations.pairs import Pairs
from qfuzz.targets.target import COMMAND, Target, TargetSpec


@dataclass(frozen=True)
class TargetRequest:
    """All that any process needs to open the same target. Findings store it, so that they can be replayed.

    `own_passes` are the user's, as `module:Name`, importable from `folder`. `options` describe the user's compiler.
    One that came with somebody else's file is not `trusted`, and no code that it names is run.
    """

    text: str
    own_passes: tuple[str, ...] = ()
    folder: str = ""
    options: Data = NO_DATA
    trusted: bool = field(default=True, compare=False)

    def __post_init__(self) -> None:
        prefix, _, command = self.text.partition(":")
        if prefix.strip() == COMMAND:
            object.__setattr__(self, "text", f"{COMMAND}:{conceal(command.strip())}")

    @property
    def names_program(self) -> bool:
        """A release is no such thing: it is always the registered compiler's own distribution."""
        return "@" in self.text or ":" in self.text

    @property
    def names_code(self) -> bool:
        return self.names_program or bool(self.own_passes)

    @property
    def is_users_code(self) -> bool:
        return bool(self.own_passes) or self.text.startswith(f"{COMMAND}:")

    def on(self, text: str) -> TargetRequest:
        """The same passes, on another release or interpreter; or the same options, on another command."""
        folder = os.getcwd() if text.startswith(f"{COMMAND}:") else self.folder
        return replace(self, text=text, folder=folder, trusted=self.trusted or not self.own_passes)

    def named_again(self, target: str | None, passes: Collection[str]) -> TargetRequest:
        """With the user's own word for its target, and for its own passes, which then come from the current folder."""
        request = self if target is None else self.on(target)
        if not self.own_passes or set(self.own_passes).isdisjoint(passes):
            return request
        own = tuple(name for name in self.own_passes if name in passes)
        trusted = self.trusted or target is not None or not self.names_program
        return replace(request, own_passes=own, folder=os.getcwd(), trusted=trusted)

    def require_runnable(self) -> None:
        """Raises `TargetError`, which says what to name again."""
        if self.names_code and not self.trusted:
            flags = ["--target"] * self.names_program + ["--pass"] * bool(self.own_passes)
            named = ", ".join(f"{name!a:.200}" for name in [self.text] * self.names_program + [*self.own_passes])
            raise TargetError(
                f"this finding was not made by you here, so qfuzz does not run what it names ({named}); "
                f"name what to run with {' and '.join(flags)}"
            )
        if any(name.startswith(OWN_PREFIX) and name not in os.environ for name in PLACEHOLDER.findall(self.text)):
            raise TargetError(f"a secret in {self.text!r} was not stored; name the whole command again with --target")


def requests_for(targets: tuple[str, ...], passes: tuple[str, ...], options: Data = NO_DATA) -> list[TargetRequest]:
    """Checks the names, and starts no host. Raises `TargetError`.

    `options` may hold "contract"; a command's "gates", "features" and "qasm"; and "folders", which maps the names of
    users' passes to where they are imported from, if that is not the current folder.
    """
    specs = list(dict.fromkeys(TargetSpec.parse(text) for text in targets or DEFAULT_TARGETS))
    own = tuple(dict.fromkeys(name for name in passes if ":" in name))
    _check_options(options, bool(own), any(spec.command for spec in specs))
    requests = _own_pass_requests(specs, own, options) if own else []
    for spec in specs:
        if spec.command:
            CommandLine.find(spec.command, os.getcwd())
            command_terms(options)
            requests.append(TargetRequest(str(spec), folder=os.getcwd(), options=options.without("folders")))
        elif not own or set(passes) - set(own):
            requests.append(TargetRequest(str(spec)))
    return requests


def _check_options(options: Data, has_own_pass: bool, has_command: bool) -> None:
    if "contract" in options and not (has_own_pass or has_command):
        raise TargetError("--contract describes your own code; add --pass module:Name or --target 'cmd:...'")
    for key in ("gates", "features", "qasm"):
        if key in options and not has_command:
            hint = f"; for a pass, use --contract {key}=LIST" * (key != "qasm")
            raise TargetError(f"--cmd-{key} needs a --target 'cmd:...'{hint}")
    parse_promise(options.get("contract", ""))


def _own_pass_requests(specs: list[TargetSpec], own: tuple[str, ...], options: Data) -> list[TargetRequest]:
    """Users' passes get requests of their own, since generators then keep to what those passes take."""
    able = [kind.name for kind in compiler_classes() if kind.own_passes]
    specs = [spec for spec in specs if spec.name in able]
    if not specs:
        raise TargetError(f"--pass {own[0]} needs one of the targets {', '.join(able)}")
    folders: dict[str, list[str]] = {}
    for name in own:
        check_name(name)
        folders.setdefault(options.get("folders", {}).get(name) or os.getcwd(), []).append(name)
    stated = Data({key: value for key, value in options.items() if key == "contract"})
    offered = {spec.name for spec in specs}
    python = next((spec.python for spec in specs if spec.python), sys.executable)
    requests = []
    for folder, names in folders.items():
        belongs = target_of_each(python, folder, names) if len(offered) > 1 else dict.fromkeys(names, specs[0].name)
        for name, target in belongs.items():
            if target not in offered:
                raise TargetError(f"{name} is for {target}; add --target {target}")
        for spec in specs:
            if its_own := tuple(name for name in names if belongs[name] == spec.name):
                requests.append(TargetRequest(str(spec), its_own, folder, stated))
    return requests


def open_target(request: TargetRequest, deadline: float = NEVER, probed: bool = False) -> Target:
    """A command, or a user's own pass, is never `probed`."""
    request.require_runnable()
    spec, folder = TargetSpec.parse(request.text), request.folder or os.getcwd()
    if spec.command:
        return CommandTarget(spec, folder, request.options, deadline)
    if request.own_passes:
        return OwnPassTarget(spec, request.own_passes, folder, request.options.get("contract", ""), deadline)
    extras = (*compiler_class(spec.name).extras, Acceptance, Pairs, Calls)
    return Target(spec, extras=extras, deadline=deadline, probed=probed)
