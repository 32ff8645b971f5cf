"""The options of a language model."""

from typing import Annotated, Literal

from pydantic import Field

from simcomp.core.settings import Settings


class LMSettings(Settings):
    """The keys of conf/lm.yaml, apart from `lm` itself. That file explains them."""

    revision: str | None
    window: Annotated[int, Field(ge=2)]  # the beginning token and one piece
    begin_token: str | None
    device: str
    precision: Literal["float32", "float64", "bfloat16", "float16"]
