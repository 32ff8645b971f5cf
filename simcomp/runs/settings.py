"""The settings of a run, with their allowed values. The defaults are in conf/."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

from simcomp.core.settings import Settings
from simcomp.core.units import Unit
from simcomp.simulation.space import MAX_DIMENSIONS

Share = Annotated[float, Field(gt=0, le=1)]
Dimensions = Annotated[int, Field(gt=0, le=MAX_DIMENSIONS)]
Samples = Annotated[int, Field(gt=0, le=2_000_000)]
Parts = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
Tunable = Literal["learning_rate", "anneal", "error_share", "gap_closed", "min_sentences"]


class WorldSettings(Settings):
    """The `world` group: laws in a file or as text, or observed states."""

    kind: Literal["rules", "observations", "none"] = "rules"
    path: str | None = None
    text: str | None = None


class LanguageSettings(Settings):
    """The `language` group: rules in a file or as text, a table, or a Mesh set."""

    kind: Literal["rules", "table", "mesh", "none"] = "rules"
    path: str | None = None
    text: str | None = None
    context: str | None = None
    length_bias: PositiveFloat = 1.0
    training: dict[Tunable, float | None] = Field(default={})
    published: Literal["frank"] | None = None


class CompetitiveSpace(Settings):
    """`space=competitive`: the weights of a competitive layer."""

    kind: Literal["competitive"]
    dimensions: Dimensions
    samples: Samples
    epochs: PositiveInt
    alpha: Share
    beta: Annotated[float, Field(ge=0, lt=1)]
    decay: Share
    shuffle: bool


class SubsetSpace(Settings):
    """`space=subset`: sampled states. `space=covering` adds any that sentences need."""

    kind: Literal["subset", "covering"]
    dimensions: Dimensions
    samples: Samples
    swaps: Annotated[int, Field(ge=0)]


class FileSpace(Settings):
    """`space=file`: the user's own vectors."""

    kind: Literal["file"]
    path: str | None = None


class Holdout(Settings):
    """The `holdout` group: a table of the sentences to keep out of training."""

    path: str | None = None


class Design(Settings):
    """What there is before any network."""

    seed: Annotated[int, Field(ge=0, lt=2**32, strict=True)]
    world: WorldSettings
    language: LanguageSettings
    space: Annotated[CompetitiveSpace | SubsetSpace | FileSpace, Field(discriminator="kind")]
    holdout: Holdout = Holdout()

    @model_validator(mode="after")
    def _complete(self) -> Self:
        for name, part in (("world", self.world), ("language", self.language)):
            if part.kind != "none" and not (part.path or (part.text and part.kind == "rules")):
                raise ValueError(f"{name}.path is required: add {name}.path=FILE to the command.")
        if self.language.context and self.language.kind != "table":
            raise ValueError("language.context names a column. It needs language=table.")
        if self.space.kind == "file" and not self.space.path:
            raise ValueError("space.path is required: add space.path=FILE to the command.")
        if self.world.kind == "none" and self.space.kind != "file" and self.language.kind != "mesh":
            raise ValueError(
                "Without a world the vectors must be given: space=file space.path=FILE."
            )
        return self


class ModelSettings(Settings):
    """Any further key goes to the network's constructor."""

    model_config = ConfigDict(extra="allow", serialize_by_alias=True)
    target: str = Field(alias="_target_")
    path: str | None = None
    hidden: Annotated[int, Field(gt=0, le=10_000)] | None = None
    init_range: PositiveFloat | None = None


class WordVectorSettings(Settings):
    """The `word_vectors` group: a vector for each word, for a network that takes them."""

    kind: Literal["none", "cooccurrence", "file"] = "none"
    path: str | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.kind == "file") != bool(self.path):
            raise ValueError(
                "A file of word vectors takes word_vectors=file word_vectors.path=FILE."
            )
        return self


class Training(Settings):
    """What every learning rule has: when to look at the error, and when to stop."""

    min_sentences: Annotated[int, Field(ge=0)]
    max_sentences: Annotated[int, Field(ge=0)]
    error_share: Share | None
    gap_closed: Share
    check_every: Annotated[int, Field(gt=0, le=10_000_000)] | None
    patience: PositiveInt | None = None


class PerWord(Training):
    """`train=backprop`: the paper's rule."""

    rule: Literal["backprop"]
    learning_rate: Annotated[float, Field(gt=0, le=100)] | None
    anneal: PositiveFloat | None


class Stage(Settings):
    """An entry of `train.stages`: the parts that stay `frozen`, and any limits of its own."""

    frozen: Parts = Field(default=[])
    min_sentences: Annotated[int, Field(ge=0)] | None = None
    max_sentences: PositiveInt | None = None
    gap_closed: Share | None = None
    error_share: Share | None = None


class Minibatch(Training):
    """`train=bptt`: minibatches through time."""

    rule: Literal["bptt"]
    optimizer: dict[str, Any]
    batch_size: PositiveInt
    loss: Literal["squared", "cross_entropy"] = "squared"
    device: str
    stages: dict[str, Stage] = Field(default={})

    @model_validator(mode="after")
    def _stages_are_trained(self) -> Self:
        if self.stages and not self.max_sentences:
            raise ValueError("Training in stages needs a train.max_sentences of 1 or more.")
        return self


class SettlingSettings(Settings):
    """The `settling` group: which layer moves, by what dynamics, and when it is done."""

    threshold: Annotated[float, Field(ge=0, lt=1)]
    floor: Annotated[float, Field(ge=1e-10)]
    layer: Literal["output", "hidden"]
    dynamics: dict[str, Any]
    path: str | None


class MeasureSettings(Settings):
    """The `measures` group: the choices that the paper leaves open."""

    frequencies: Literal["sampled", "exact"]
    semantic_entropy: Literal["situations", "dimensions"]
    unit: Unit


class WandbSettings(Settings):
    """The `wandb` group: where results are logged."""

    mode: Literal["offline", "online", "disabled", "dryrun"]
    project: str
    entity: str | None
    group: str | None
    tags: list[str]


class RunSettings(Design):
    """Everything that a run is made from."""

    model: ModelSettings
    word_vectors: WordVectorSettings = WordVectorSettings()
    train: Annotated[PerWord | Minibatch, Field(discriminator="rule")]
    settling: SettlingSettings
    measures: MeasureSettings
    wandb: WandbSettings
    reuse: bool | str
    resume: str | None

    @model_validator(mode="after")
    def _has_language(self) -> Self:
        if self.language.kind == "none":
            raise ValueError("A run needs a language; language=none is for check and export.")
        if self.model.path and not self.model.target.endswith(".SRN"):
            raise ValueError("model.path is for the weights of a Mesh SRN. Use model=mesh.")
        return self
