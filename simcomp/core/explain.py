"""Errors, Hydra's among them, as users are told of them."""

import re

from hydra.errors import HydraException, OverrideParseException
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

from simcomp.errors import InputError


def explain(error: BaseException) -> str:
    """The message for `error`, in a line or two and without a traceback."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and not isinstance(error, HydraException):
        return f"{error.filename}: {error.strerror}." if error.filename else str(error)
    if isinstance(error, MissingMandatoryValue):
        return f"{error.full_key} is required: add {error.full_key}=… to the command."
    if isinstance(error, OverrideParseException):
        return f"cannot read the argument {error.override}. Write key=value, or key='\"text\"'."
    first = str(error).strip().partition("\n")[0]
    if options := re.search(r"Available options in .*?:\n((?:\t.*\n)+)", str(error)):
        return f"{first.partition(': ')[2]}. The options are: {', '.join(options[1].split())}."
    if first.startswith("Ambiguous value"):
        return f"{first}. Add -m to sweep over the values, or write a list as [a,b]."
    if unknown := re.match(r"Could not override '(.*?)'", first):
        return f"there is no setting '{unknown[1]}' with these options. --help lists the settings."
    if isinstance(error, HydraException | OmegaConfBaseException):
        cause = str(error.__cause__ or "").partition("\n")[0]
        return f"{first} {cause}".strip()
    return " ".join(f"{type(error).__name__}: {error}".split())
