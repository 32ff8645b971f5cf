"""The base of every command's settings: a bad value is refused before any work."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from simcomp.errors import InputError

# One name, or a list of them.
Names = Annotated[
    list[str], BeforeValidator(lambda v: v if isinstance(v, list) else [v]), Field(min_length=1)
]


class Settings(BaseModel):
    """A command's settings, declared as typed fields. Unknown keys are refused."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @classmethod
    def parse(cls, config: dict[str, Any]) -> Self:
        """The settings in `config`, or an InputError that names the first bad key."""
        try:
            return cls.model_validate(config)
        except ValidationError as error:
            fault = error.errors()[0]
        if fault["type"] == "value_error":
            raise InputError(str(fault["ctx"]["error"]))
        key = _dotted_key(fault["loc"], config)
        if fault["type"] == "missing":
            raise InputError(f"{key} is required.")
        if fault["type"] == "extra_forbidden":
            raise InputError(f"there is no setting '{key}'. --help lists the settings.")
        hint = " Put it in quotes." if fault["type"] == "string_type" else ""
        reason = fault["msg"].replace("Input should", "it should")
        raise InputError(f"{key}={fault['input']}: {reason}.{hint}")


def _dotted_key(location: tuple[int | str, ...], config: dict[str, Any]) -> str:
    """The key as a user writes it. pydantic's `location` also names the types that it tried."""
    parts = []
    group: Any = config
    for part in location:
        if isinstance(group, dict) and (part in group or part == location[-1]):
            parts.append(str(part))
            group = group.get(part)
    return ".".join(parts)
