"""Keeps keys and tokens out of all that qfuzz stores or shows. Each becomes `{env:NAME}`, after its variable."""

from __future__ import annotations

import functools
import os
import re
import shlex
from collections.abc import Iterator

PLACEHOLDER = re.compile(r"\{env:(\w+)\}")
OWN_PREFIX = "QFUZZ_SECRET_"  # of the variables that hold what was written out in a command
SHORTEST = 6  # anything shorter occurs in ordinary text
PIECE = 12  # so much of a secret's start or end is masked too, since messages get cut

_SECRET_NAME = re.compile(
    r"(?:key|token|secret|passw(?:or)?d|passphrase|credential|cookie|licen[sc]e)s?(?![a-z])"
    r"|(?<![a-z])(?:auth|authorization|bearer|pat|jwt|sig|pw)(?![a-z])|[_-]pwd$|(?-i:_PASS$)",
    re.IGNORECASE,
)
_SAYS_WHERE = re.compile(r"[_-](?:file|path|dir|sock|url|name|type|mode)$", re.IGNORECASE)
_ISSUED = r"(?<![\w-])(?:sk-|gh[opsur]_|github_pat_|glpat-|xox[a-z]-|hf_|pypi-|AKIA|AIza|eyJ)[\w.-]{12,}"
_URL_LOGIN = r"(?<=://)(?:[^\s/:@]*:(?P<password>[^\s/]+)|(?P<token>[^\s/:@]{16,}))@"
_VALUE = r"""(?:(?i:bearer|basic|token)\s+)?(?P<value>"[^"]+"|'[^']+'|[^\s"'&;]+)"""
_NAMED = re.compile(rf"""(?<![\w-])(?=(?:(?P<flag>-[\w-]+)\s+|(?P<name>[\w-]+)["']?[=:]\s*){_VALUE})""")
_RANDOM = re.compile(r"(?<![\w./+-])(?=[\w-]*[A-Za-z]\d+[A-Za-z]+\d)[A-Za-z0-9][\w-]{19,}(?![\w./])")


def _names_a_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name)) and not _SAYS_WHERE.search(name)


def _evident_in(text: str) -> Iterator[str]:
    """The secrets that their form gives away."""
    yield from re.findall(_ISSUED, text)
    yield from (login["password"] or login["token"] for login in re.finditer(_URL_LOGIN, text))


@functools.lru_cache(maxsize=4)
def _secrets_of(environment: tuple[tuple[str, str], ...]) -> list[tuple[str, str]]:
    found: dict[str, str] = {}
    for name, value in sorted(environment, key=lambda item: (not _names_a_secret(item[0]), item[0])):
        is_secret = name.startswith(OWN_PREFIX) or (_names_a_secret(name) and not _is_path(value))
        for secret in [value, *value.splitlines()] * is_secret + list(_evident_in(value)):
            if len(secret.strip()) >= SHORTEST:
                found.setdefault(secret.strip(), name)
    return sorted(found.items(), key=lambda item: -len(item[0]))


def _is_path(value: str) -> bool:
    return os.path.isabs(value) and os.path.exists(value)


def secrets() -> list[tuple[str, str]]:
    """Each secret of the environment with the name of its variable, the longest first."""
    return _secrets_of(tuple(os.environ.items()))


def mask(text: str, known: list[tuple[str, str]] | None = None) -> str:
    """Without the secrets of the environment. `known` saves looking them up."""
    for secret, name in secrets() if known is None else known:
        for form in dict.fromkeys((secret, repr(secret)[1:-1])):
            if form[:PIECE] in text or form[-PIECE:] in text:
                text = _pattern(form).sub(f"{{env:{name}}}".replace("\\", ""), text)
    return text


@functools.lru_cache(maxsize=256)
def _pattern(secret: str) -> re.Pattern[str]:
    if len(secret) <= PIECE and (secret.isalpha() or secret.isdecimal()):  # it may be part of a word or an angle
        return re.compile(rf"(?<![^\W_])(?<!\d\.){secret}(?![^\W_]|\.\d)")
    sizes = range(min(len(secret), 500) - 1, PIECE - 1, -1)
    pieces = [secret, *(piece for size in sizes for piece in (secret[:size], secret[-size:]))]
    return re.compile("|".join(map(re.escape, pieces)))


def hide(text: str) -> str:
    """Also without what only looks like a secret. For text that is shown and never run, such as an error message."""
    text = mask(text)
    for secret, _ in _written_out(text):
        text = text.replace(secret, "***")
    return text


def _written_out(text: str) -> Iterator[tuple[str, str]]:
    """What looks like a secret in a command, each with the name that it goes by there."""
    named = [
        (match["value"].strip("\"'"), name)
        for match in _NAMED.finditer(text)
        if _names_a_secret(name := match["flag"] or match["name"])
    ]
    # A name such as Collect2qBlocksAndOptimize1qGates is mostly words.
    random = [found for found in _RANDOM.findall(text) if 2 * len(re.sub(r"[A-Z]?[a-z]{4,}", "", found)) > len(found)]
    for secret, name in [*named, *((found, "key") for found in [*_evident_in(text), *random])]:
        if _may_be_secret(secret):
            yield secret, name


def _may_be_secret(value: str) -> bool:
    is_plain = value.startswith(("-", "$")) or re.search(r"\{(in|out|env:\w+)\}", value) or os.path.exists(value)
    return len(value) >= SHORTEST and not is_plain


def conceal(command: str) -> str:
    """The same command, which takes its secrets from the environment. Those that are not there yet are put there.

    So every process that this one starts can run it, and can mask them in what the command prints.
    """
    try:
        words = shlex.split(command)
    except ValueError:
        return hide(command)
    concealed = list(words)
    for place, word in enumerate(words):
        found = [(secret, name) for secret, name in secrets() if _pattern(secret).search(word)]
        flag = words[place - 1] if place else ""
        if re.fullmatch(r"-[\w-]+", flag) and _names_a_secret(flag) and _may_be_secret(word):
            found.append((word, flag))
        elif (pair := re.fullmatch(r"([\w-]+)=(.+)", word)) and _names_a_secret(pair[1]) and _may_be_secret(pair[2]):
            found.append((pair[2], pair[1]))
        for secret, name in sorted([*found, *_written_out(word)], key=lambda item: -len(item[0])):
            if secret in concealed[place]:
                concealed[place] = concealed[place].replace(secret, f"{{env:{_variable_for(secret, name)}}}")
    if concealed == words:
        return command
    return " ".join(word if re.fullmatch(r"[\w{}:=/.,@+-]+", word) else shlex.quote(word) for word in concealed)


def _variable_for(secret: str, name: str) -> str:
    for value, held_in in secrets():
        if value == secret == os.environ[held_in] and held_in != "OPENAI_API_KEY":  # no compiler inherits that one
            return held_in
    variable = stem = OWN_PREFIX + re.sub(r"\W+", "_", name).strip("_").upper()
    count = 1
    while os.environ.setdefault(variable, secret) != secret:
        count += 1
        variable = f"{stem}_{count}"
    return variable
