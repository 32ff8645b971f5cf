"""Opening a grammar as a model."""

from pathlib import Path

from simcomp.core.paths import CONF
from simcomp.errors import InputError
from simcomp.grammars.model import GrammarModel
from simcomp.pcfg import Parser, read_grammar


def _locate(source: str | Path) -> Path:
    path = Path(source).expanduser()
    if path.is_file() or path.suffix or len(path.parts) > 1:
        return path
    built_in = {file.stem: file for file in sorted((CONF / "grammars").glob("*.pcfg"))}
    if path.name not in built_in:
        raise InputError(f"grammar={path} is not a file, nor one of: {', '.join(built_in)}.")
    return built_in[path.name]


def load_grammar(source: str | Path) -> GrammarModel:
    """The model of a grammar's file, or of the built-in grammar of that name."""
    path = _locate(source)
    return Parser(read_grammar(path), path.stem)
