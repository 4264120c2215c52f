"""The keys of a settings file, and their types. Each type's description ends the sentence "KEY must be …"."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from qfuzz.campaign.options import parse_duration
from qfuzz.program.errors import UsageError, unknown_name

_Words = Annotated[str, Field(pattern=r"^\s*[^\s\x00][^\x00]*$")]
_LISTED = 'text, or a list such as ["a", "b"]'
_as_list = BeforeValidator(lambda value: value if isinstance(value, list) else [value])

Text = Annotated[_Words | None, Field(description="text in quotes")]
Texts = Annotated[list[_Words] | None, _as_list, Field(description=_LISTED)]
CommaList = Annotated[Texts, AfterValidator(",".join)]  # as the flag takes it
Duration = Annotated[str | int | float | None, AfterValidator(str), Field(description='a duration such as "10m"')]
Integer = Annotated[int | None, Field(description="a whole number, without quotes")]
Count = Annotated[int | None, Field(gt=0, description="a whole number from 1 up, without quotes")]
Switch = Annotated[bool | None, Field(description="true or false, without quotes")]


class SharedKeys(BaseModel):
    model_config = ConfigDict(
        strict=True, extra="forbid", defer_build=True, alias_generator=lambda name: name.strip("_").replace("_", "-")
    )

    pass_: Texts = None
    generator: Texts = None
    fail_on: Texts = None
    allow: Texts = None
    time: Duration = None
    cpu_time: Duration = None
    timeout: Duration = None
    programs: Count = None
    jobs: Count = None
    seed: Integer = None
    baseline: Text = None
    changed: Text = None
    junit: Text = None
    summary: Text = None
    contract: Text = None
    cmd_gates: CommaList = None
    cmd_features: CommaList = None
    cmd_qasm: Annotated[int | None, Field(ge=2, le=3, description="2 or 3")] = None


class RunKeys(SharedKeys):
    target: Texts = None
    method: Text = None
    transform: Texts = None
    oracle: Texts = None
    reference: Texts = None
    out: Text = None
    cluster: Text = None
    deterministic: Switch = None
    unguided: Switch = None
    llm_url: Text = None
    llm_model: Text = None
    llm_language: Text = None
    llm_tokens: Count = None
    llm_requests: Count = None
    llm_replay: Text = None
    focus: Text = None


class RegressKeys(SharedKeys):
    old: Text = None
    new: Text = None
    out: Text = None


def keys_of(model: type[SharedKeys]) -> dict[str, str]:
    """Each with what it must be."""
    return {str(field.alias): str(field.description) for field in model.model_fields.values()}


def checked(table: Mapping[str, Any], model: type[SharedKeys], where: str) -> dict[str, Any]:
    """The values as the flags take them. A key may have underscores for its hyphens."""
    spelling: dict[str, str] = {}
    for spelled in table:
        if spelling.setdefault(key := spelled.replace("_", "-"), spelled) != spelled:
            raise UsageError(f"{where}: {key} is set twice")
    try:
        parsed = model.model_validate({key: table[spelled] for key, spelled in spelling.items()})
    except ValidationError as error:
        key, wanted = str(error.errors()[0]["loc"][0]), keys_of(model)
        if key in wanted:
            raise UsageError(f"{where}: {spelling[key]} must be {wanted[key]}, not {table[spelling[key]]!r}") from None
        known = sorted([*wanted, "regress"] if model is RunKeys else wanted)
        fix = "it belongs under [regress]" if key in keys_of(RegressKeys) else f"the keys are {', '.join(known)}"
        raise UsageError(f"{where}: {unknown_name('key', spelling[key], known, fix)}") from None
    values = {str(model.model_fields[name].alias): value for name, value in parsed if value is not None}
    for key in values.keys() & {"time", "cpu-time", "timeout"}:
        parse_duration(values[key], f"{where}: {spelling[key]} =")
    return values
