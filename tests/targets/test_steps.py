"""The engine, on a compiler that is nothing but a table."""

import random

import pytest

from qfuzz.program.form import Data, Gate, Program
from qfuzz.targets.compiler import Declined, HostInfo, Recipe
from qfuzz.targets.contract import FROM_ZERO
from qfuzz.targets.settings import Device, Settings, Step
from qfuzz.targets.steps.compiler import StepCompiler
from qfuzz.targets.steps.entry import Entry, holding
from qfuzz.targets.steps.options import Option, fewer
from qfuzz.targets.steps.signatures import parameters
from qfuzz.targets.steps.steadiness import steady

PLACED = 1
PROGRAM = Program.of(2, [Gate("cx", (0, 1))])
PROVIDERS = {PLACED: [["place"]]}
SHARES = {"pass": 60, "format": 30, "sequence": 10}


class Toy(StepCompiler):
    title = "Toy"
    providers, category_shares = PROVIDERS, SHARES
    tables = (
        Entry("place", "place()", share=0, contract=FROM_ZERO, gives=PLACED, device=lambda rng, use: Device(2)),
        Entry(
            "route",
            lambda use: f"route({use.arguments()})",
            share=2,
            options={"skip": Option([("cx", "cz")], simpler=fewer), "fast": Option([True], since="2")},
            needs=PLACED,
            before=[["export"]],
            members=lambda step: [Step("cancel")],
        ),
        Entry("cancel", "cancel()", wants=holding("h"), breaks=PLACED),
        Entry("export", "export()", "format", accepts=frozenset({"h"}), last=True),
    )

    def render(self, program):
        return ""


def toy(version="1"):
    return Toy(HostInfo(version, "3", "any", (), frozenset(), {}))


def draws(compiler, subject):
    return [compiler.draw(subject, PROGRAM, random.Random(seed)) for seed in range(20)]


def steps(*names, **options):
    return Settings((*map(Step, names[:-1]), Step(names[-1], Data(options))))


def test_subjects_divide_the_share_of_their_category():
    shares = {name: subject.share for name, subject in toy().subjects.items()}
    assert shares == {"route": 40, "cancel": 20, "export": 30, "sequence": 10}


def test_a_need_is_met_by_its_provider_and_a_leading_step_that_does_not_fit_is_left_out():
    for settings in draws(toy(), "route"):
        assert [step.name for step in settings.steps] == ["place", "route"] and settings.device == Device(2)


@pytest.mark.parametrize(("version", "options"), [("1", {"skip"}), ("2", {"skip", "fast"})])
def test_only_the_options_of_the_release_are_drawn(version, options):
    assert {key for settings in draws(toy(version), "route") for key in settings.steps[-1].options} == options


def test_a_step_gets_no_program_on_which_it_has_nothing_to_do():
    with pytest.raises(Declined):
        draws(toy(), "cancel")


def test_a_case_promises_only_what_all_its_steps_do():
    recipe = toy().recipe(PROGRAM, steps("place", "route", skip=["cx"]))
    assert (recipe.source, recipe.contract) == ("place()\nroute(skip=['cx'])", FROM_ZERO)


@pytest.mark.parametrize(
    "settings",
    [
        steps("route"),
        steps("place", "cancel", "route"),
        steps("place", "route", fast=True),
        steps("place", "route", skip=["unlisted"]),
        steps("cancel", unknown=1),
        steps("export"),
        steps("missing"),
    ],
    ids=Settings.describe,
)
def test_a_broken_precondition_is_declined(settings):
    with pytest.raises(Declined):
        toy().recipe(PROGRAM, settings)


def test_a_step_gives_way_to_its_members_and_to_simpler_options():
    simpler = list(toy().simpler_settings(steps("route", skip=["cx", "cz"])))
    assert simpler == [steps("cancel"), steps("route", skip=["cz"]), steps("route", skip=["cx"])]


def test_values_come_from_annotations_and_defaults():
    found = parameters(
        "(a, b: int = 4, *, c: ... = True, d: Literal[Mode.X, Mode.Y] = ..., e: list[int] = None)", {"Mode"}
    )
    assert [(one.name, one.is_required, list(one.values)) for one in found] == [
        ("a", True, []),
        ("b", False, [1, 2, 3, 5]),
        ("c", False, [False]),
        ("d", False, ["Mode.X", "Mode.Y"]),
        ("e", False, []),
    ]


def test_a_step_that_changes_its_input_or_its_mind_has_a_problem():
    def problems(source):
        recipe, scope = steady(Recipe(source, FROM_ZERO), "repr", repeats=True), {"circuit": [], "turns": iter("abab")}
        exec(recipe.source, scope)
        return eval(recipe.problems, scope)

    assert problems("compiled = [*circuit, 1]") == []
    assert problems("circuit.append(1)\ncompiled = []") == ["changed its input"]
    assert problems("compiled = next(turns)") == ["another result for the same seed"]
