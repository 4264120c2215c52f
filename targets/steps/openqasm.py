"""The text that a compiler's OpenQASM importer is given. It stands for the program, so the step comes first."""

from __future__ import annotations

from qfuzz.program import qasm
from qfuzz.targets.compiler import Declined
from qfuzz.targets.steps.as_written import text_for
from qfuzz.targets.steps.entry import Use
from qfuzz.targets.steps.options import Option

# The option `spelling`: a seed for the writer's choice among equal ways to say a thing.
SPELLING = Option(lambda rng, use: rng.randrange(1000), chance=0.8, keyword=False)
# The option `text`: another compiler's export, in place of qfuzz's own text. Only a differential run sets it.
AS_WRITTEN = Option(lambda rng, use: None, chance=0, keyword=False)


def program_text(use: Use, version: int, dialect: qasm.Dialect) -> str:
    if "text" in use.options:
        if "spelling" in use.options:
            raise Declined("an export has its own spelling")
        return text_for(use.program, use.options["text"], version, dialect)
    try:
        return qasm.write(use.program, version, spelling=use.options.get("spelling"), dialect=dialect)
    except qasm.Unwritable as reason:
        raise Declined(str(reason)) from reason


def literal(text: str) -> str:
    """The text in parentheses, as one string literal for each line."""
    return "(\n" + "".join(f"    {line!r}\n" for line in text.splitlines(keepends=True)) + ")"


def renamed_symbols(use: Use, version: int) -> dict[str, str]:
    """The program's own name for each symbol that the text calls otherwise."""
    if not use.program.bindings:
        return {}
    declared = qasm.declared_names(use.program, version, use.options.get("spelling")).symbols
    return {new: old for old, new in declared.items() if new != old}
