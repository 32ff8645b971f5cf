"""How treebanks spell punctuation, and where they cut words."""

import re

OPENING_QUOTES, CLOSING_QUOTES = ("``", '"', "“"), ("''", '"', "”")
OPENING_QUOTE, CLOSING_QUOTE = ("`", "‘", "'"), ("'", "’")
DASHES = ("--", "—", "–")

# Other ways to write a mark, the closest first.
SPELLINGS = {
    "(": ("-LRB-",),
    ")": ("-RRB-",),
    "[": ("-LSB-", "-LRB-", "("),
    "]": ("-RSB-", "-RRB-", ")"),
    "{": ("-LCB-", "-LRB-", "("),
    "}": ("-RCB-", "-RRB-", ")"),
    "…": ("...",),
    "...": ("…",),
    "‘": OPENING_QUOTE + OPENING_QUOTES,
    "`": OPENING_QUOTE + OPENING_QUOTES,
    **dict.fromkeys(["“", "``", "„", "«"], OPENING_QUOTES),
    **dict.fromkeys(["”", "''", "»"], CLOSING_QUOTES),
    **dict.fromkeys([*DASHES, "---"], DASHES),
}

# A mark is a dash, an ellipsis or a quote of several characters, or else one character that is
# no letter, digit, accent or full stop.
_LONG_MARK = r"-{2,3}|\.\.\.|``|''"
_MARK = r"[!-\-/:-@\[-`{-~¡-©«-±´¶·»¿×÷‐-⁞₠-⃀←-⋿。、！？，：；।॥،؟]"
FIRST_MARK = re.compile(rf"(?!['’]\d0s)({_LONG_MARK}|{_MARK})(.*)")  # but '90s stays whole
LAST_MARK = re.compile(rf"(.*?)({_LONG_MARK}|{_MARK})")
# 3,000 and 10:30 stay whole.
INNER_MARK = re.compile(r"-{2,3}|\.\.\.|[—–…;()\[\]{}]|(?<!\d)[,:]|[,:](?!\d)")
SLASH = re.compile(r"(?<!\d)/|/(?!\d)")

# Treebanks that split "well-known" still keep "non-linear" and "e-mail" whole.
PREFIXES = (
    "anti bi co counter cross de e eco ex extra inter intra macro mega micro mid mini multi neo "
    "non over pan post pre pro pseudo quasi re semi sub super tri ultra un uni vice"
)
_AFTER_NO_PREFIX = "".join(rf"(?<!\b{prefix})" for prefix in PREFIXES.split())
HYPHEN = re.compile(rf"(?=-)(?<=\w){_AFTER_NO_PREFIX}-(?=\w)", re.IGNORECASE)

CLITIC = re.compile(r"(.+?)(n['’]t|['’](?:s|m|d|re|ve|ll))", re.IGNORECASE)
FUSED = re.compile(r"(can(?=not)|gon(?=na)|wan(?=na)|got(?=ta))(not|na|ta)", re.IGNORECASE)
ABBREVIATION = re.compile(r"(?:[^\W\d]{1,2}\.){2,}|(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Jr|vs)\.")
ADDRESS = re.compile(r"\w+://|www\.|[\w.-]+@\w")


def spellings(token: str, opening: bool) -> tuple[str, ...]:
    """The ways in which a treebank may write a token, the likeliest first.

    `opening` says which way a straight quote faces.
    """
    if token == '"':
        return token, *(OPENING_QUOTES if opening else CLOSING_QUOTES)
    if token == "'" and opening:
        return "`", "'", "‘"
    if token in SPELLINGS:
        return token, *SPELLINGS[token]
    return token, token.replace("’", "'"), token.replace("'", "’"), token.replace("/", r"\/")


def is_compound(word: str) -> bool:
    """Whether it has a hyphen at which some treebanks would cut it, as "well-known" has."""
    return bool(HYPHEN.search(word)) and not word.startswith("<unk")
