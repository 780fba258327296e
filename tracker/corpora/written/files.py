"""Reads a folder of written dialogues, naming the file and line of any fault."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from unicodedata import normalize

from ontology_store.errors import InvalidInputError
from ontology_store.schema import Domain, Ontology
from ontology_store.validation import at
from tracker.corpora.written.declarations import parse_domain, with_intent, with_slot
from tracker.corpora.written.markup import parse_turn
from tracker.corpora.written.replay import Replay
from tracker.dialogue import Corpus, Dialogue

_KEYWORDS = ("now", "domain", "intent", "slot", "---", "U:", "S:")
_OTHER_SPACE = re.compile(r"[^\S ]")
_ACT_OPERATION = re.compile(r"\{([^{}]*;)?\s*act [^{}]*}$")


@dataclass(frozen=True, slots=True)
class _Line:
    place: str
    keyword: str
    rest: str


def read_written(folder: Path, split: str) -> Corpus:
    """Every `*.txt` in the folder. The format has no splits, so each split is the whole."""
    domains: dict[str, Domain] = {}
    dialogues: list[Dialogue] = []
    for path in sorted(folder.glob("[!.]*.[tT][xX][tT]")):
        lines = _lines(path)
        now = _now(lines.pop(0)) if lines and lines[0].keyword == "now" else None
        ontology = _ontology(lines, taken=domains)
        domains |= {domain.name: domain for domain in ontology.domains}
        for number, replay in enumerate(_replays(lines, ontology), 1):
            dialogues.append(
                Dialogue(tuple(replay.messages), f"{path.stem}-{number}", now, topic=replay.topic)
            )
    return Corpus(Ontology(tuple(domains.values())), tuple(dialogues))


def _lines(path: Path) -> list[_Line]:
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InvalidInputError(f"{path}: The file is not UTF-8. Save it as UTF-8") from error
    lines = []
    for number, line in enumerate(normalize("NFC", text).split("\n"), 1):
        keyword, _, rest = _OTHER_SPACE.sub(" ", line).strip().partition(" ")
        if keyword in _KEYWORDS:
            lines.append(_Line(f"{path}:{number}", keyword, rest))
        elif keyword:
            raise InvalidInputError(f"{path}:{number}: A line starts with one of: {', '.join(_KEYWORDS)}")
    return lines


def _now(line: _Line) -> datetime:
    try:
        return datetime.fromisoformat(line.rest.strip())
    except ValueError:
        raise InvalidInputError(
            f'{line.place}: "{line.rest}" is no time. Write: now 2027-03-10T09:00:00'
        ) from None


def _ontology(lines: list[_Line], taken: dict[str, Domain]) -> Ontology:
    """Read ahead of the dialogues, which may use a domain that is declared further down."""
    domains: list[Domain] = []
    for line in lines:
        with at(line.place):
            if line.keyword == "now":
                raise InvalidInputError("A now line must be the first of its file. Move it there")
            if line.keyword == "domain":
                domain = parse_domain(line.rest)
                if domain.name in taken or any(other.name == domain.name for other in domains):
                    raise InvalidInputError(f"The domain {domain.name} is declared twice. Rename one")
                domains.append(domain)
            elif not domains:
                raise InvalidInputError("No domain is declared yet. Start with: domain NAME | DESCRIPTION")
            elif line.keyword == "intent":
                domains[-1] = with_intent(domains[-1], line.rest)
            elif line.keyword == "slot":
                domains[-1] = with_slot(domains[-1], line.rest)
    return Ontology(tuple(domains))


def _replays(lines: list[_Line], ontology: Ontology) -> list[Replay]:
    labels_acts = any(line.keyword == "U:" and _ACT_OPERATION.search(line.rest) for line in lines)
    topic = ""
    replays: list[Replay] = []
    current = None
    for line in lines:
        with at(line.place):
            if line.keyword == "domain":
                topic, current = parse_domain(line.rest).name, None
            elif line.keyword == "---":
                current = Replay(ontology, topic, labels_acts)
                replays.append(current)
            elif line.keyword in ("U:", "S:"):
                if current is None:
                    raise InvalidInputError("The turn is in no dialogue. Start one with ---")
                play = current.user if line.keyword == "U:" else current.system
                play(parse_turn(line.rest))
    return [replay for replay in replays if replay.messages]
