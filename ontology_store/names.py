"""Names of domains, slots and intents, and the error for one that does not exist."""

import re
import shlex
from collections.abc import Collection, Iterable

from rapidfuzz import fuzz, process

from ontology_store.errors import InvalidInputError, UnknownNameError

MAX_NAME = 100

# What could drive a terminal, reorder a line, or fail to be encoded.
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

_NAME = re.compile(r"\w([\w .-]*\w)?")
_LONGEST_QUOTE = 60
_SUGGESTIONS = 3
_LIKE_ENOUGH = 65
# A name this far behind the best one is noise.
_MARGIN = 6
_FEW = 8


def printable(text: str) -> str:
    """The text with its control characters written as escapes."""
    return CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def quoted(text: object) -> str:
    """A user's text as it appears in a message."""
    whole = str(text)
    return '"' + printable(whole[:_LONGEST_QUOTE]) + ('..."' if len(whole) > _LONGEST_QUOTE else '"')


def check_name(kind: str, name: str) -> None:
    if not isinstance(name, str) or len(name) > MAX_NAME or not _NAME.fullmatch(name):
        raise InvalidInputError(
            f"{quoted(name)} cannot name a {kind}. Use up to {MAX_NAME} letters, digits and underscores."
        )
    if kind == "domain" and "-" in name:
        raise InvalidInputError(
            f"The domain {quoted(name)} has a hyphen, which is what parts a domain from its slots. "
            f"Call it {name.replace('-', '_')}."
        )


def split_id(kind: str, full_name: str) -> tuple[str, str]:
    """The domain and the own name of a slot or an intent."""
    domain, hyphen, name = full_name.partition("-")
    if not hyphen:
        raise InvalidInputError(f"{quoted(full_name)} has no domain. Write it as DOMAIN-{kind.upper()}.")
    check_name("domain", domain)
    check_name(kind, name)
    return domain, name


def nearest_names(name: str, known: Collection[str]) -> list[str]:
    """The few known names most like `name`, best first."""
    wanted = name[: 2 * MAX_NAME].casefold()
    if without_domain := [other for other in known if other.partition("-")[2].casefold() == wanted]:
        return without_domain[:_SUGGESTIONS]
    found = process.extract(
        wanted, list(known), scorer=fuzz.ratio, processor=str.casefold, limit=_SUGGESTIONS
    )
    return [other for other, score, _ in found if score >= max(_LIKE_ENOUGH, found[0][1] - _MARGIN)]


def suggestion(name: str, known: Collection[str]) -> str:
    """A sentence, after a space, that offers the nearest names, or all if there are few. May be empty."""
    if nearest := nearest_names(name, known):
        return f" Did you mean {' or '.join(nearest)}?"
    return f" Choose from: {', '.join(known)}." if 0 < len(known) <= _FEW else ""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> UnknownNameError:
    """The error for a `domain`, `slot` or `intent` that is not among `known`."""
    creatable = _NAME.fullmatch(name) and len(name) <= MAX_NAME and ("-" in name) != (kind == "domain")
    fix = (
        f"To create it: dst ontology add-{kind} {shlex.quote(name)}"
        if creatable
        else "To see them all: dst ontology list"
    )
    return UnknownNameError(f"No {kind} {quoted(name)}.{suggestion(name, list(known))} {fix}")
