"""Whether a failure is a known bug: it must have the bug's trigger, and stop when any one need is taken out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from qfuzz.crashes.trigger.needs import Need, Trigger
from qfuzz.targets.settings import Case

Recurs: TypeAlias = Callable[[Case], bool | None]  # whether a case fails in the same way; None without a verdict


def without(need: Need, case: Case, recurs: Recurs) -> tuple[Case, bool | None]:
    """The gentlest removal that gets a verdict, and whether it still fails."""
    for removal in need.removals(case):
        if (still_fails := recurs(removal)) is not None:
            return removal, still_fails
    return case, None


def survivor(trigger: Trigger, case: Case, recurs: Recurs) -> Case | None:
    """A case that still fails without the trigger.

    Each need is taken out by itself, as another fault may share some of them, but seldom all.
    """
    tried = (without(need, case, recurs) for need in trigger.needs)
    return next((removal for removal, still_fails in tried if still_fails), None)


def explains(trigger: Trigger, case: Case, recurs: Recurs) -> bool:
    return bool(trigger) and trigger.present(case) and survivor(trigger, case, recurs) is None


def sift(triggers: Mapping[str, Trigger], case: Case, recurs: Recurs) -> tuple[Case, str | None]:
    """Takes triggers out while the case still fails. Returns what is left, and the key of the one that it needs."""
    for key, trigger in triggers.items():
        if trigger and trigger.present(case):
            if (rest := survivor(trigger, case, recurs)) is None:
                return case, key
            case = rest
    return case, None


def gains(triggers: Iterable[Trigger], before: Case, after: Case) -> bool:
    return any(trigger.present(after) and not trigger.present(before) for trigger in triggers)
