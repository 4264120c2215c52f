"""No field of a stored case reaches source as anything but a literal: each in turn is replaced by hostile values."""

import ast
import contextlib
import functools
import json
import random

import pytest

from qfuzz.crashes.baseline import choose_baseline
from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.program import codec
from qfuzz.program.form import Data, Gate, Program
from qfuzz.program.stored import Damaged
from qfuzz.program.walk import count_ops
from qfuzz.targets.compiler import Declined
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.settings import Case, Settings, Step, decode_case, encode_case
from qfuzz.targets.steps.as_written import meaning_of
from support.pins import RELEASES, compiler_for

CALL = "open('MARK','w')"
# A word passes the decoder wherever text may stand. Names may be any text, and become variables once they are cleaned.
WORD = "MARK.word"
HOSTILE = (WORD, CALL, f"'+{CALL}+'", f'"+{CALL}+"', f"\n{CALL}\n", f"\r{CALL}#", f"{{{CALL}}}\\", [WORD], [[WORD]])
ODD = (None, True, -1, 0.5, float("nan"), 1 << 9000, [], {}, {"is": "program"}, {"is": "data", "items": {CALL: 1}})
NOT_RENDERED = (Declined, TypeError, ValueError, LookupError, AttributeError, ArithmeticError)


@pytest.fixture(scope="module", params=["qiskit", "tket", "cirq", "pyzx", "pennylane-0.45.1"])
def compiler(request):
    if request.param in RELEASES:  # its host is slow to start
        return compiler_for(request.param)
    with open_target(TargetRequest(request.param)) as target:
        return target.compiler


@functools.cache
def cases_of(compiler):
    """Small programs by themselves, settings for every subject, and the shipped findings."""
    rng = random.Random(0)
    drawn = (nth_program(GENERATORS["grammar"], Request(compiler.profile), 1, index) for index in range(400))
    programs = sorted((program for program in drawn if count_ops(program) <= 25), key=count_ops)
    cases = [Case(program, Settings()) for program in programs]
    plain = Program.of(2, [Gate("h", (0,)), Gate("cx", (0, 1))])
    for subject in compiler.subjects:
        for program in [plain] * 4 + rng.sample(programs, 12):
            with contextlib.suppress(Declined):
                cases.append(Case(program, compiler.draw(subject, program, rng)))
    return cases + [entry.finding.case for entry in choose_baseline(None).of(compiler.name)]


def places(value, path=(), sort=()):
    """The path of every part of a JSON value, with the sort of field that it is."""
    yield path, (*sort, type(value))
    if isinstance(value, dict):
        sort = (
            (value["is"], value.get("name") if value["is"] == "gate" else "")
            if value.get("is", "data") != "data"
            else sort
        )
        for key, item in value.items():
            yield from places(item, (*path, key), sort if "bindings" in path else (*sort, key))
    elif isinstance(value, list):
        is_step = path[:-1] == ("steps",)
        for index, item in enumerate(value[:30]):
            yield from places(item, (*path, index), (*sort, value[0] if is_step else min(index, 2)))


def replaced(value, path, new):
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = replaced(value[path[0]], path[1:], new)
    return copy


def renamed(value, old, new):
    """Everywhere at once, as a symbol must be to stay valid."""
    if isinstance(value, dict):
        return {renamed(key, old, new): item if key == "is" else renamed(item, old, new) for key, item in value.items()}
    return [renamed(item, old, new) for item in value] if isinstance(value, list) else new if value == old else value


def spoilt(cases, values):
    """Each sort of field, in the first case that has it, with each value."""
    seen = set()
    for case in cases:
        stored = json.loads(json.dumps(encode_case(case)))
        for path, sort in places(stored):
            if sort not in seen:
                seen.add(sort)
                old = functools.reduce(lambda part, key: part[key], path, stored)
                for new in values:
                    yield path, stored, replaced(stored, path, new)
                    if isinstance(old, str) and isinstance(new, str) and path[0] == "program":
                        yield path, stored, renamed(stored, old, new)


def is_in_code(source):
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError:
        return "MARK" in source
    return any(
        (isinstance(node, ast.Attribute) and node.attr == "word")
        or (isinstance(node, ast.Call) and ast.unparse(node.func).endswith("open") and "MARK" in ast.unparse(node))
        for node in nodes
    )


def sources_of(compiler, case):
    with contextlib.suppress(*NOT_RENDERED):
        yield compiler.render(case.program)
        for write in (compiler.recipe, compiler.traced) if case.settings.steps else ():
            if recipe := write(case.program, case.settings):
                yield from (recipe.source, recipe.layout, recipe.problems, recipe.guard, recipe.reload)


def test_the_test_knows_code_from_text():
    assert all(map(is_in_code, [f"f({WORD})", f"f('{HOSTILE[2]}')", f"# {HOSTILE[4]}", f"cirq.{WORD}"]))
    assert not any(is_in_code(f"f({value!r})") for value in HOSTILE)


def test_every_case_that_qfuzz_makes_is_read_back(compiler):
    for case in cases_of(compiler):
        assert decode_case(json.loads(json.dumps(encode_case(case)))) == case


def test_no_case_of_qfuzzs_own_is_declined_for_its_words(compiler):
    declined = set()
    for case in cases_of(compiler):
        try:
            case.settings.steps and compiler.recipe(case.program, case.settings)
        except Declined as reason:
            declined.add(str(reason))
    assert not [reason for reason in declined if "has no choice" in reason]


def test_no_field_becomes_code(compiler):
    leaks, rendered = {}, 0
    for path, stored, value in spoilt(cases_of(compiler), HOSTILE):
        with contextlib.suppress(Damaged):
            for source in sources_of(compiler, decode_case(value)):
                rendered += 1
                if "MARK" in source and is_in_code(source):
                    field = stored["steps"][path[1]][0] if path[0] == "steps" else path[0]
                    line = next(line for line in source.splitlines() if "MARK" in line)
                    leaks.setdefault((field, *(key for key in path[1:] if isinstance(key, str))), line.strip()[:150])
    assert rendered > 100
    assert not leaks, "\n".join(f"{field}: {line}" for field, line in leaks.items())


def test_an_importers_text_stays_text(compiler):
    program = meaning_of(text := 'OPENQASM 2.0;\ninclude "qelib1.inc";\nqreg q[1];\nh q[0];\n')
    for name in compiler.subjects:
        for comment in (one for one in HOSTILE if isinstance(one, str) and one.isprintable()):
            stored = encode_case(Case(program, Settings((Step(name, Data(text=f"{text}// {comment}\n")),))))
            sources = [source for source in sources_of(compiler, decode_case(stored)) if "MARK" in source]
            assert not any(map(is_in_code, sources))
            assert sources or name not in ("qasm2.loads", "circuit_from_qasm_str", "circuit_from_qasm")


def test_the_decoder_gives_a_case_or_one_clear_error():
    cases, refused = [entry.finding.case for entry in choose_baseline(None).entries.values()], 0
    for _, _, value in spoilt(random.Random(0).sample(cases, 60), ODD):
        try:
            case = decode_case(value)
        except Damaged as error:
            refused += "\n" not in str(error)
        else:
            assert codec.decode_program(codec.encode(case.program)) == case.program
    assert refused > 1000
