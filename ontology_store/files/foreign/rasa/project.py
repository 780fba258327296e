"""Finding a Rasa project's files, and making one domain of them."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from ontology_store.errors import InvalidInputError
from ontology_store.files.disk import read_text
from ontology_store.files.document import Choices, Document
from ontology_store.files.foreign.builder import Builder
from ontology_store.files.foreign.rasa.bot import Bot
from ontology_store.files.foreign.rasa.slots import RasaSlot
from ontology_store.files.limits import MAX_FILE_BYTES, MAX_SLOTS, check_count
from ontology_store.files.nodes import as_mapping
from ontology_store.files.trees import parse_tree
from ontology_store.names import quoted
from ontology_store.text import spoken_name
from ontology_store.validation import at

# Only these are opened: a project also holds credentials, models and often a virtual environment.
_PLACES = re.compile(r"data|(domain|nlu|flows)[\w-]*(\.ya?ml)?", re.IGNORECASE)
_YAML = (".yml", ".yaml")
_OLDER_DATA = (".md", ".json", ".txt")
_UNREAD_SECTIONS = ("rules", "stories", "actions", "responses")
# Rasa's own intents, and the usual names of those that are acts here, which every turn reports anyway.
_NO_TASK = re.compile(
    r"inform|affirm|deny|yes|no|greet(ing)?s?|hello|(good)?bye|thanks?( ?you)?|stop|cancel|repeat|back"
    r"|restart|(\w+ )?hand(off|over)|out of scope|nlu fallback|session start|chitchat.*"
)


def read_project(folder: Path, choices: Choices) -> Document:
    bot, builder, size = Bot(), Builder(choices.domain), 0
    for path in _files(folder):
        if path.is_dir():
            builder.notes.add("Links to folders were not followed", str(path.relative_to(folder)))
        elif path.suffix.lower() in _OLDER_DATA:
            builder.notes.add("Files that are not YAML were not read", str(path.relative_to(folder)))
        elif path.suffix.lower() in _YAML:
            text = read_text(path, choices.encoding)
            with at(path):
                check_count(
                    size := size + len(text), MAX_FILE_BYTES, "characters with the project's other files"
                )
                bot.read(as_mapping(parse_tree(text, is_json=False), "at the top"))
    if not bot.sections.keys() & {"slots", "intents", "entities"}:
        raise InvalidInputError(
            f"{folder} is a folder with no Rasa domain.yml or domain/ in it. "
            "Name a Rasa project's top folder, a file, or a corpus with --format."
        )
    with at(folder):
        return _document(bot, builder, folder.resolve().name)


def _files(folder: Path) -> Iterator[Path]:
    """Links to folders too, which are not entered, as they may lead in a circle."""

    def refuse(error: OSError) -> None:
        raise InvalidInputError(f"Cannot read {error.filename}: {error.strerror}. Check its permissions.")

    _, folders, files = next(os.walk(folder, onerror=refuse))
    yield from (folder / name for name in sorted(files) if _PLACES.fullmatch(name))
    for place in sorted(filter(_PLACES.fullmatch, folders)):
        for parent, inner, names in os.walk(folder / place, onerror=refuse):
            inner[:] = sorted(name for name in inner if not name.startswith("."))
            yield from filter(Path.is_symlink, (Path(parent, name) for name in inner))
            yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def is_domain(tree: object) -> bool:
    if not isinstance(tree, Mapping):
        return False
    return isinstance(tree.get("slots"), Mapping) or not tree.keys().isdisjoint(("nlu", "responses", "flows"))


def parse_domain(tree: object, stem: str, domain: str | None) -> Document:
    bot, builder = Bot(), Builder(domain)
    bot.read(as_mapping(tree, "at the top"))
    if not bot.slots:
        raise InvalidInputError("It is a Rasa file with no slots. Import the project's folder.")
    builder.notes.add("Import the project's folder to get what this file lacks", "lookups", "synonyms")
    return _document(bot, builder, "bot")


def _document(bot: Bot, builder: Builder, name: str) -> Document:
    intents = _intents(bot, builder)
    domain = builder.add_domain(name, ", ".join(map(spoken_name, intents)))
    for intent, description in intents.items():
        builder.add_intent(domain, intent, description)
    entities = _add_slots(bot, builder, domain)
    nlu, note = bot.nlu, builder.notes.add
    note(
        "Entities and lookups that fill no slot were left out",
        *(e for e in nlu.annotated | nlu.lookups if e not in entities),
    )
    note("Synonyms of values that no slot lists were left out", *nlu.unplaced_synonyms())
    note("Regular expressions were left out", *nlu.regexes)
    note(
        "What the bot says and does is not part of an ontology",
        *filter(bot.sections.__contains__, _UNREAD_SECTIONS),
    )
    return builder.document()


def _intents(bot: Bot, builder: Builder) -> dict[str, str]:
    """Flows, and the intents that name a task. An example would mislead as a description."""
    found = dict(bot.flows)
    for name in bot.intents:
        if _NO_TASK.fullmatch(spoken_name(name)):
            builder.notes.add("Intents that name no task were left out", name)
        else:
            found.setdefault(name, "")
    return found


def _add_slots(bot: Bot, builder: Builder, domain: str) -> set[str]:
    """Those that are asked for go first, as the tracker leans to the first. Returns the entities used."""
    check_count(len(bot.slots), MAX_SLOTS, "slots")
    builder.notes.add(
        "Slots that are asked for but not declared", *(s for s in bot.asked if s not in bot.slots)
    )
    slots = []
    for name in dict.fromkeys([*filter(bot.slots.__contains__, bot.asked), *bot.slots]):
        with at(f"slot {quoted(name)}"):
            slots.append(RasaSlot(bot, name))
    asked_sources = {source for slot in slots if slot.is_asked for source in slot.sources}
    entities: set[str] = set()
    for slot in slots:
        with at(f"slot {quoted(slot.name)}"):
            if reason := slot.why_untracked(asked_sources):
                builder.notes.add(reason, slot.name)
            else:
                slot.add_to(builder, domain)
                entities.update(slot.entities)
    return entities
