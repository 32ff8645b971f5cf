"""Opening a grammar of any kind as a model."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, get_args

from simcomp import grammars
from simcomp.core.defaults import defaults
from simcomp.core.files import read_text
from simcomp.core.paths import CONF
from simcomp.core.spelling import composed
from simcomp.errors import InputError
from simcomp.grammars import MCFG, GrammarModel, MCFGParser, Productions
from simcomp.grammars.mcfg.notation import has_components, has_weights
from simcomp.grammars.mcfg.productions import with_equal_weights
from simcomp.grammars.minimalist.notation import is_lexicon
from simcomp.pcfg import Parser, parse_grammar
from simcomp.pcfg.multiple import ContextFreeParser, as_grammar, is_context_free
from simcomp.pcfg.rules import as_productions

Estimate = Literal["frequency", "em", "uniform"]
Kind = Literal["lexicon", "mcfg", "cfg"]
SUFFIXES: dict[str, Kind] = {
    ".pcfg": "cfg",
    ".cfg": "cfg",
    ".mcfg": "mcfg",
    ".wmcfg": "mcfg",
    ".mg": "lexicon",
    ".pl": "lexicon",
}
DEFAULTS = defaults("grammar")
BUILT_IN = CONF / "grammars"


def _locate(source: str | Path) -> Path:
    path = Path(source).expanduser()
    if path.is_file() or path.suffix or len(path.parts) > 1:
        return path
    built_in = {file.stem: file for file in sorted(BUILT_IN.iterdir()) if file.suffix in SUFFIXES}
    if path.name not in built_in:
        raise InputError(f"grammar={path} is not a file, nor one of: {', '.join(built_in)}.")
    return built_in[path.name]


def _kind(path: Path, text: str) -> Kind:
    if path.suffix.casefold() in SUFFIXES:
        return SUFFIXES[path.suffix.casefold()]
    if is_lexicon(text):
        return "lexicon"
    return "mcfg" if has_components(text) else "cfg"


def _productions(kind: Kind, text: str, source: str) -> Productions:
    if kind == "lexicon":
        return grammars.translate(grammars.parse_lexicon(text, source))
    if kind == "cfg" and has_weights(text):
        grammar = parse_grammar(composed(text), source)  # as the counted sentences are
        return Productions(as_productions(grammar.rules), grammar.start, source)
    return grammars.parse_productions(text, source)


def _model(kind: Kind, given: Productions, name: str) -> GrammarModel:
    """With the quickest chart that can read the grammar."""
    grammar = MCFG(given)
    if kind == "cfg":
        model = Parser(as_grammar(grammar), name)
        model.remarks += grammar.remarks
        return model
    if kind == "mcfg" and is_context_free(grammar):
        return ContextFreeParser(grammar, name)
    return MCFGParser(grammar, name)


def _as_written(kind: Kind, text: str, path: Path) -> GrammarModel:
    """With the weights in the file. A fault in its rules is named before a lack of weights."""
    if kind == "cfg" and (has_weights(text) or not _is_unweighted_cfg(text)):
        return Parser(parse_grammar(text, str(path)), path.stem)
    given = _productions(kind, text, str(path))
    if kind == "lexicon" or not has_weights(text):
        raise InputError(
            f"{path} has no weights. Add counts=FILE, with lines such as `12 the boy sleeps`, or "
            "estimate=uniform for equal weights."
        )
    return _model(kind, given, path.stem)


def _is_unweighted_cfg(text: str) -> bool:
    try:
        grammars.parse_productions(text)
    except InputError:
        return False
    return True


def _built_in_counts(path: Path) -> Path | None:
    counts = path.with_suffix(".train")
    return counts if path.parent == BUILT_IN and counts.exists() else None


def load_grammar(
    source: str | Path,
    counts: str | Path | Mapping[str, float] | None = None,
    estimate: Estimate = DEFAULTS["estimate"],
) -> GrammarModel:
    """The model of a PCFG, an MCFG or a Minimalist lexicon. `str(model.grammar)` has its weights.

    Args:
        source: A grammar's file, or the name of a built-in one.
        counts: Sentences with counts, from which the grammar gets its weights: a file with lines
            such as `12 the boy sleeps`, or a dict. Weights in the grammar's file are replaced.
        estimate: With `frequency`, every derivation of a sentence adds its whole count, as in
            CCPC. `em` shares the count among them. `uniform` needs no counts: it gives the rules
            of each category equal weights.
    """
    if estimate not in get_args(Estimate):
        raise InputError(f"estimate={estimate}: it should be 'frequency', 'em' or 'uniform'.")
    if estimate == "uniform" and counts is not None:
        raise InputError("estimate=uniform takes no counts. Leave out one of the two.")
    path = _locate(source)
    if counts is None:
        counts = _built_in_counts(path)
    if estimate == "em" and counts is None:
        raise InputError("estimate=em needs sentences to learn from. Add counts=FILE.")
    text = read_text(path)
    kind = _kind(path, text)
    if estimate == "uniform":
        given = with_equal_weights(_productions(kind, text, str(path)))
    elif counts is not None:
        sentences = grammars.read_counts(counts)
        given = grammars.estimate(_productions(kind, text, str(path)), sentences, estimate)
    else:
        return _as_written(kind, text, path)
    model = _model(kind, given, path.stem)
    model.derived = estimate
    return model
