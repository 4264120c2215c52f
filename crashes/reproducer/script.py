"""Writes a reproducer: the source that the host ran, and a proof of the fault that needs nothing of qfuzz."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from qfuzz.crashes.reproducer import excerpts, quality  # noqa: F401 - it registers its proofs
from qfuzz.crashes.reproducer.claims import Broken, proofs_of
from qfuzz.crashes.reproducer.evidence import Evidence
from qfuzz.crashes.reproducer.report import in_words
from qfuzz.crashes.reproducer.standalone import gather, indented, is_standard, joined
from qfuzz.crashes.text import one_line
from qfuzz.oracles.claims import claim_of
from qfuzz.oracles.crash import cause_of_death
from qfuzz.oracles.verdict import Judgement, Kind
from qfuzz.targets.claims import SameValue
from qfuzz.targets.compiler import Recipe
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target

_ON_ERROR = """\
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))"""
_STATUSES = "# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else."

_WATCH = """\
if sys.argv[1:] != ["--child"]:  # the fault ends the process, so a parent watches it
    status = subprocess.run([sys.executable, __file__, "--child"]).returncode
    print({seen!r} if status == {status} else f"exit status {{status}}")
    sys.exit(1 if status == {status} else 0 if status == {fine} else 2)"""

_WATCH_HANG = """\
if sys.argv[1:] != ["--child"]:  # a parent watches, since native code cannot be interrupted
    try:
        status = subprocess.run([sys.executable, __file__, "--child"], timeout={patience:g}).returncode
    except subprocess.TimeoutExpired:
        status = -signal.{alarm}
    print("no result after {limit:g} {unit}" if status == -signal.{alarm} else f"exit status {{status}}")
    sys.exit(1 if status == -signal.{alarm} else 0 if status == 0 else 2)"""

_IN_MANY_PROCESSES = """\
if not sys.argv[1:]:  # the fault shows in some processes only, as when it goes by the order of a set
    for _ in range(20):
        run = subprocess.run([sys.executable, __file__, "--once"], capture_output=True, text=True)
        if run.returncode:
            break
    print(run.stderr, run.stdout, sep="", end="")
    sys.exit(run.returncode)"""

LONGEST_PREAMBLE = 40  # lines of helpers that may stand before the case
_NO_EXCEPTIONS = ("SystemExit", "KeyboardInterrupt", "GeneratorExit")
_REPEATED = "until_it_shows(main)"
_HELPERS = [f"qfuzz.crashes.reproducer.helpers.{name}" for name in ("simulation", "repetition", "sampling", "wide")]
_STANDARD_IMPORTS = {name: f"import {name}" for name in ("pickle", "re", "signal", "subprocess", "sys", "traceback")}


@dataclass(frozen=True)
class Script:
    """A script that is not `independent` shows text or a matrix for the reader to check, as the SDK cannot."""

    text: str
    independent: bool = True
    # A short proof counts only if it `prints` this, its `control` exits 0, and where needed the general one exits 1.
    is_short: bool = False
    prints: str = ""
    control: Callable[[], str] | None = None
    needs_general: bool = False

    @property
    def repeats(self) -> bool:
        return self.text.endswith(f"{_REPEATED}\n")


def scripts_for(
    target: Target,
    case: Case,
    failure: Judgement,
    evidence: Evidence,
    history: Sequence[Case],
    timeout: float,
    *,
    repeats: bool = False,
    title: str = "",
) -> Iterator[Script]:
    """The ways to prove this failure, the plainest first. One that `repeats` tries until the fault shows."""
    # A statistical test that is repeated fails by chance in the end, and a hang has one limit for all its work.
    repeats = repeats and failure.kind not in (Kind.DISTRIBUTION, Kind.HANG)
    recipe, failure = evidence.recipe, replace(failure, distance=failure.distance or evidence.distance)
    earlier = [
        f"# An earlier compilation in the same process, without which the bug stays hidden.\n{source_of(target, one)}"
        for one in history
    ]
    build = build_of(target, case, recipe)
    values = dict(case.program.bindings[0]) if case.program.bindings else None

    def script(*parts: str, head: str = "") -> Script:
        return Script(assemble(target, failure, head, [*earlier, *parts], repeats, title))

    if failure.kind in (Kind.CRASH, Kind.HANG, Kind.UNEXPECTED_REFUSAL):
        name = "compiled" if recipe.source else "circuit"
        imports_text = len(case.settings.steps) == 1 and "OPENQASM" in recipe.source
        is_error = failure.kind is not Kind.HANG and failure.exit_status is None
        if imports_text and is_error and (importing := excerpts.import_alone(recipe.source)):
            yield script(_expect_error(importing, failure, target))
        for after in ([], [recipe.layout, recipe.problems, f"bind({name}, {values!r})" if values else ""]):
            work = joined(recipe.source, *after)
            if failure.kind is Kind.HANG:
                blocks = failure.blocked
                clock, alarm, unit = ("REAL", "SIGALRM", "seconds") if blocks else ("PROF", "SIGPROF", "CPU seconds")
                timer = f"signal.setitimer(signal.ITIMER_{clock}, {timeout:g})"
                head = _WATCH_HANG.format(limit=timeout, patience=6 * timeout + 30, alarm=alarm, unit=unit)
                yield script(timer, build, joined(recipe.source, recipe.layout), head=head)
                return
            if failure.exit_status is not None:
                fine, cause = 3 if failure.exit_status == 0 else 0, cause_of_death(failure.exit_status)
                status = f"-signal.{cause}" if cause.startswith("SIG") else failure.exit_status
                head = _WATCH.format(status=status, fine=fine, seen=f"the process died with {cause}")
                yield script(build, work, f"sys.exit({fine})  # the call came back" if fine else "", head=head)
            elif recipe.source:
                yield script(build, _expect_error(work, failure, target))
            else:
                yield script(_expect_error(joined(build, work), failure, target))
    else:
        claim = claim_of(target.compiler, case.settings, recipe)
        for proof in proofs_of(claim, Broken(target, case, failure, evidence)):
            text = script(build, *proof.parts).text
            control = (
                partial(assemble, target, failure, "", [*earlier, build, *proof.control]) if proof.control else None
            )
            yield Script(text, proof.independent, proof.is_short, proof.prints, control, proof.needs_general)


def build_of(target: Target, case: Case, recipe: Recipe | None) -> str:
    is_spare = recipe is not None and isinstance(recipe.claim, SameValue) and not recipe.claim.reads_circuit
    return "" if is_spare else target.render(case.program)


def in_many_processes(script: str) -> str:
    """The same script, which starts itself anew until the fault shows."""
    top, _, rest = script.partition(f"\n{_ON_ERROR}\n")
    top += "\nimport subprocess" * ("\nimport subprocess\n" not in f"{top}\n")
    return f"{top}\n{_ON_ERROR}\n\n{_IN_MANY_PROCESSES}\n\n{rest.lstrip()}"


def source_of(target: Target, case: Case) -> str:
    recipe = target.compiler.recipe(case.program, case.settings).source if case.settings.steps else ""
    return joined(target.render(case.program), recipe)


def _expect_error(work: str, failure: Judgement, target: Target) -> str:
    name, _, wording = failure.symptom.partition(": ")
    text = failure.message.partition(": ")[2]
    pieces = (piece.strip() for piece in re.split(r"…|\bN\b|(?<=\W)N|N(?=\W)", wording))
    phrase = max((piece for piece in pieces if piece in text), key=len, default="")
    test = f"type(error).__name__ == {name!r}" + (f" and {phrase!r} in str(error)" if len(phrase) > 3 else "")
    lines = ["try:", indented(work), "except BaseException as error:  # a Rust panic is not an Exception"]
    if name != "PanicException":
        lines[-1] = f"except {'BaseException' if name in _NO_EXCEPTIONS else 'Exception'} as error:"
    else:
        lines.insert(0, "sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up")
    lines += ["    traceback.print_exc()", f"    if {test}:", "        sys.exit(1)"]
    refusals = sorted(set(target.compiler.deliberate) - {name})
    if failure.kind is Kind.CRASH and refusals:
        clean = f"any(cls.__name__ in {refusals!r} for cls in type(error).__mro__)"
        return "\n".join(
            [*lines, f"    refused_cleanly = {clean}", "    sys.exit(0 if refused_cleanly else 2)", 'print("no error")']
        )
    return "\n".join([*lines, "    sys.exit(2)", 'print("no error")'])


def tidied(target: Target, failure: Judgement, parts: Sequence[str]) -> str:
    """In the SDK's plainest words, and without what only the oracle needed."""
    body, words = "\n\n".join(part.strip("\n") for part in parts if part.strip()), target.compiler.proof_words
    may_fail_in_layout = failure.kind in (Kind.CRASH, Kind.UNEXPECTED_REFUSAL, Kind.HANG)
    body = excerpts.without_unused(body, names=excerpts.WIRE_LISTS if may_fail_in_layout else excerpts.BOOKKEEPING)
    return excerpts.plainly(body, words.spellings if words else ())


def assemble(
    target: Target, failure: Judgement, head: str, parts: Sequence[str], repeats: bool = False, title: str = ""
) -> str:
    body, words = tidied(target, failure, parts), target.compiler.proof_words
    # The case comes before long helpers, except where it defines a class, which pickle must find at the top level.
    defines_class = re.search(r"^class ", body, re.MULTILINE)
    start = _REPEATED if repeats and not defines_class else "main()"
    imports, copies = gather(
        f"{_ON_ERROR}\n{head}\n{body}\n{start}",
        [target.toolkit, *_HELPERS, *(words.helpers if words else ())],
        {**target.imports, **_STANDARD_IMPORTS},
        target.folders,
    )
    # A comment ends at its line, so the compiler's words can do nothing from inside one.
    summary = one_line(f"{target.compiler.title} {target.version}: {title or in_words(failure)}", 200)
    standard = [line for line in imports if is_standard(line) and line != "import sys"]
    others = [line for line in imports if not is_standard(line)]
    top = "\n".join([f"# {summary}", _STATUSES, *standard, _ON_ERROR, *[f"\n{head}\n"] * bool(head), *others])
    # Inside a function, the case's names cannot replace a helper's.
    helpers = "\n".join(copies)
    is_brief = helpers.count("\n") < LONGEST_PREAMBLE and not excerpts.defined_in(helpers) & excerpts.defined_in(body)
    is_flat = defines_class or (is_brief and not repeats)
    rest = [*copies, body] if is_flat else [f"def main():\n{indented(body)}", *copies, start]
    return "\n\n".join(filter(None, [top, *rest])) + "\n"
