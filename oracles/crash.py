"""Tells a compiler's internal errors, aborts and hangs from its documented refusals, and from qfuzz's own mistakes."""

from __future__ import annotations

import errno
import os
import re
import signal
import sys

from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.targets.compiler import CONSTRUCTION, Compiler
from qfuzz.targets.host.answers import Died, Raised
from qfuzz.targets.settings import Settings

UNDER = " under "  # between the place of an error in a library, and that of the call in the user's code
# Raised straight from rendered source, these mean that qfuzz wrote a wrong call.
_MISUSE = {"NameError", "SyntaxError", "TypeError", "AttributeError", "ImportError"}
_LIBRARIES = ("numpy", "scipy", "sympy", "networkx", "rustworkx", "mpmath", "lark", "ply")
_MACHINE_FAULT = re.compile("|".join(map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.ENFILE, errno.EIO))))
_SCRUBS = (
    (r"(?<=maximum recursion depth exceeded) .*", ""),  # the rest says where the stack happened to end
    (r"(?:(?<=positional argument)|(?<=\d parameter)|(?<=\d qubit))s", ""),
    (r"(?<=\w=)\w[^\s,()\[\]{}<>]*", "…"),
    (r"0x[0-9a-fA-F]+", "N"),
    (r"\b[0-9a-f]{8}-[0-9a-f-]{27}\b", "N"),
    (r"\[\d{4}-\d\d-\d\d[^\]]*\]", ""),
    (r"(?:/[\w.+-]+){2,}/", ""),
    (r"(?<!\w)'[^']*'|\"[^\"]*\"", "…"),
    (r"(?<![A-Za-z])[-+]?\d+(?:\.\d*)?(?:e[-+]?\d+)?j?", "N"),
)
_QUOTED_MESSAGE = re.compile(r"""^(\w+Error: |)(['"])((?=.* )(?:\\.|(?!\2).)*)\2$""")  # some exceptions print theirs so
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>")


def scrub(message: str) -> str:
    """The wording of a message, without the names, numbers and objects of the one case."""
    text = message.strip().partition("\n")[0]
    text = _QUOTED_MESSAGE.sub(r"\1\3", text)
    for pattern, replacement in _SCRUBS:
        text = re.sub(pattern, replacement, text)
    while (shorter := _BRACKETS.sub("…", text)) != text:
        text = shorter
    text = re.sub(r"[\w.]*…[\w.…]*", "…", re.sub(r"[(\[{].*", "…", text))  # the line may end inside an object
    head = re.match(r"(?:\S+\s+){2,}?\S*?(?=: )", text)  # after a sentence and a colon comes the offending object
    return " ".join(re.sub(r"…(?:[\s,]+…)+", "…", head[0] if head else text).split()[:10])


def _without_operations(text: str, names: str) -> str:
    """What follows the name of an operation, after some words, is mostly more of the case."""
    found = names and re.search(rf"(?<!\S)(?:{names})\b(?:\([^()]*\))?", text)
    if not found:
        return text
    before = text[: found.start()]
    return f"{before}…{text[found.end() :] if len(before.split()) < 3 else ''}"


def _is_telling(module: str, function: str) -> bool:
    """A frame that only dispatches, or of which each gate class has its own, does not say where the fault is."""
    is_foreign = module.startswith(("<case>", "qfuzz.", *_LIBRARIES)) or module.split(".")[0] in sys.stdlib_module_names
    return not (is_foreign or ".protocols." in module or function.startswith(("<", "__array__")))


def judge_exception(raised: Raised, compiler: Compiler, settings: Settings) -> Judgement:
    classes, text, stage = raised.classes, raised.message, raised.stage
    message = f"{classes[0]}: {text}".strip()
    if "MachineFailed" in classes or ("OSError" in classes and _MACHINE_FAULT.search(text)):
        return Judgement(Verdict.ERROR, message=f"this machine failed, not the compiler: {text}")
    symptom = f"{classes[0]}: {scrub(_without_operations(text, compiler.operation_names))}"
    modules = [module for module, _, _ in raised.frames]
    in_own_code = not modules or modules[-1] == "<case>" or modules[-1].startswith("qfuzz.")
    deep_in_sdk = len(modules) > 3 and not any(module.startswith(("qfuzz.", "<case>")) for module in modules[-3:])
    if stage == "read" and deep_in_sdk:
        # The passes that ask the same of this operation crash too, and that is where it becomes a finding.
        return Judgement(Verdict.UNDECIDED, message=f"the SDK cannot say what its own operation means ({message})")
    # Our own wrong attribute fails before any call; one that native code misses is the compiler's.
    misuse = _MISUSE - {"AttributeError"} if raised.in_call else _MISUSE
    if stage in ("read", "guard") or (in_own_code and misuse.intersection(classes)):
        where = " < ".join(f"{function}:{line}" for _, function, line in reversed(raised.frames[-4:]))
        return Judgement(Verdict.ERROR, message=f"{message} (while in the stage {stage!r}: {where})")
    steps = {CONSTRUCTION} if stage == "build" else {step.name for step in settings.steps}
    for refusal in compiler.refusals:
        applies = not refusal.steps or not steps.isdisjoint(refusal.steps)
        applies = applies and (refusal.when is None or refusal.when(settings))
        if applies and refusal.exception in classes and re.search(refusal.message, text, re.DOTALL):
            if refusal.undocumented:
                return Judgement(Verdict.FAIL, Kind.UNEXPECTED_REFUSAL, message, symptom)
            return Judgement(Verdict.REFUSED, message=message)
    # A compiler that rejects its own output, when qfuzz binds or inspects it, is not refusing an input.
    deliberate = stage in ("build", "compile") and set(compiler.deliberate_in(settings)).intersection(classes)
    if stage == "compile" and any(map(compiler.is_uncontracted, settings.steps)):
        is_stated = raised.by_statement and not modules[-1].startswith(_LIBRARIES) and "AssertionError" not in classes
        if deliberate or is_stated:
            return Judgement(Verdict.REFUSED, message=message)
    sites = [f"{module}.{function}" for module, function, _ in raised.frames if _is_telling(module, function)]
    sites = [site for site in sites if not (compiler.checking_frames and re.fullmatch(compiler.checking_frames, site))]
    if raised.in_call and compiler.native_errors and re.match(compiler.native_errors, message):
        sites = []
    site, own = sites[-1] if sites else "", compiler.own_site(raised, settings)
    if own:
        site = f"{site}{UNDER}{own}" if site and site != own.partition("#")[0] else own
    return Judgement(
        Verdict.FAIL,
        Kind.UNEXPECTED_REFUSAL if deliberate else Kind.CRASH,
        message,
        symptom,
        site,
        raised.component,
    )


def hang(limit: float, blocked: bool) -> Judgement:
    spent = "seconds, spent waiting" if blocked else "CPU seconds"
    return Judgement(Verdict.FAIL, Kind.HANG, f"no result after {limit:g} {spent}", "hang", blocked=blocked)


def cause_of_death(status: int) -> str:
    return signal.Signals(-status).name if -status in signal.valid_signals() else f"exit status {status}"


def judge_death(died: Died, limit: float) -> Judgement:
    status, output = died.status, died.output
    if status == -signal.SIGPROF:
        return hang(limit, died.blocked)
    if status == -signal.SIGKILL:
        return Judgement(Verdict.UNDECIDED, message="the host was killed from outside")
    cause = cause_of_death(status)
    if status == 70 and "Traceback" in output:
        return Judgement(Verdict.ERROR, message=f"the host failed: {output.strip()[-500:]}")
    said = [line for line in output.partition("Fatal Python error")[0].splitlines() if line.strip()]
    last_words = said[-1].strip()[:500] if said and status != -signal.SIGSEGV else ""
    assertion = re.search(r"Assertion '(.*?)'", last_words)
    symptom = f"{cause}: {assertion[1] if assertion else scrub(last_words)}".rstrip(": ")
    message = f"the process died with {cause}. {last_words}".strip()
    return Judgement(Verdict.FAIL, Kind.CRASH, message, symptom, exit_status=status)
