"""From JSON values to dialogues.

Labels are read only with `labels=True`, so that a fault in one cannot stop tracking, which never uses them.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast, get_args

from rapidfuzz.distance import OSA

from ontology_store.errors import InvalidInputError
from ontology_store.files.document import parse_values
from ontology_store.files.nodes import unexpected
from ontology_store.names import quoted
from ontology_store.validation import MAX_VALUE, at
from tracker.dialogue import Act, Dialogue, ExtraValues, Mention, Message, Role, State, UserAct
from tracker.fields import (
    Keys,
    optional,
    read_by_slot,
    read_choice,
    read_list,
    read_object,
    read_text,
    read_texts,
    read_time,
    refuse_near_misses,
    required,
)

_TURN = '{"speaker": "user", "text": "..."}'
_SPEAKERS = ("user", "system", "assistant")
_SILENT_ROLES = ("system", "developer", "tool", "function")
_SCOPE = ("now", "domains", "values")
_WRITES = ("set", "clear", "reset")
_HINTS = ("request", "offer", "confirm")


def parse_dialogue(tree: object, labels: bool = False) -> Dialogue:
    """An object with `turns` or `messages`, or the bare list of them."""
    keys = read_object({"turns": tree} if isinstance(tree, list | tuple) else tree, f'{{"turns": [{_TURN}]}}')
    if (name := optional(keys, "id", read_text)) is None:
        return _dialogue(keys, labels)
    with at(f"Dialogue {quoted(name)}"):
        return replace(_dialogue(keys, labels), id=name)


def parse_message(tree: object, labels: bool = False) -> Message:
    keys = read_object(tree, _TURN)
    if keys.keys().isdisjoint(("speaker", "role")):
        _refuse_sharegpt(keys)
    if "role" in keys and "speaker" not in keys:
        speaker = read_choice("role", keys["role"], ("user", "assistant"))
    else:
        speaker = read_choice("speaker", required(keys, "speaker", read_text), _SPEAKERS)
    is_user = speaker == "user"
    label_keys = (("state", "intent", "acts", "mentions") if is_user else ("mentions",)) if labels else ()
    refuse_near_misses(keys, (*_SCOPE, *(() if is_user else (*_WRITES, "acts")), *label_keys))
    message = Message(
        "user" if is_user else "system",
        required(keys, "content", _content) if _is_chat(keys) else required(keys, "text", read_text),
        now=optional(keys, "now", read_time),
        domains=optional(keys, "domains", _domains),
        values=optional(keys, "values", _values) or {},
    )
    if is_user:
        _refuse_writes(keys)
    else:
        message = _with_directives(message, keys)
    return _with_labels(message, keys) if labels else message


def _dialogue(keys: Keys, labels: bool) -> Dialogue:
    if keys.keys().isdisjoint(("turns", "messages")):
        _refuse_sharegpt(keys)
    refuse_near_misses(keys.keys() - {"domain"}, ("id", *_SCOPE))
    _refuse_writes(keys)
    if "turns" in keys and "messages" in keys:
        raise InvalidInputError('It has both "turns" and "messages". Keep one.')
    if "turns" not in keys:
        refuse_near_misses(keys, ["messages"])
    turns = []
    for number, tree in enumerate(required(keys, "messages" if "messages" in keys else "turns", _turns), 1):
        with at(f"Turn {number}"):
            if _is_speech(turn := read_object(tree, _TURN)):
                turns.append(parse_message(turn, labels))
            else:
                _refuse_writes(turn)
    return Dialogue(
        tuple(turns),
        now=optional(keys, "now", read_time),
        domains=optional(keys, "domains", _domains),
        values=optional(keys, "values", _values) or {},
        topic=optional(keys, "domain", read_text) if labels else None,
    )


def _refuse_sharegpt(keys: Keys) -> None:
    """Or its "value" would be taken for a misspelt "values"."""
    if "conversations" in keys or {"from", "value"} <= keys.keys():
        raise InvalidInputError(
            'It is in ShareGPT\'s form. Rename "conversations" to "messages", "from" to "role" '
            '(user or assistant), and "value" to "content".'
        )


def _turns(node: object) -> tuple[object, ...]:
    if not isinstance(node, list | tuple):
        raise unexpected(f"a list like [{_TURN}]", node)
    return tuple(node)


def _is_chat(keys: Keys) -> bool:
    return "content" in keys and "text" not in keys


def _is_speech(keys: Keys) -> bool:
    """Not a prompt or a tool's traffic, which some logs put in the mouth of either speaker."""
    if "speaker" in keys or not isinstance(role := keys.get("role"), str):
        return True
    parts = read_list(keys.get("content"))
    if parts and all(isinstance(part, Mapping) and part.get("type") == "tool_result" for part in parts):
        return False
    return role.strip().lower() not in _SILENT_ROLES and bool(
        keys.keys() & {"content", "text"} or "tool_calls" not in keys
    )


def _content(node: object) -> str:
    """Text, null or parts. Pictures and the like have no text, and are left out."""
    if isinstance(node, Mapping) and "text" not in node:
        raise unexpected("text, or a list of parts", node)
    parts = [part.get("text") if isinstance(part, Mapping) else part for part in read_list(node)]
    return read_text("\n".join(read_text(part) for part in parts if part is not None))


def _refuse_writes(keys: Keys) -> None:
    for key in _WRITES:
        if keys.get(key):
            raise InvalidInputError(f'Only the bot can "{key}". Move it to a turn whose speaker is "system".')


def _domains(node: object) -> tuple[str, ...]:
    if not (names := read_texts(node)):
        raise InvalidInputError("The list is empty. Name a domain, or leave the key out to track them all.")
    return names


def _values(node: object) -> dict[str, ExtraValues]:
    def read(entry: object) -> ExtraValues:
        if isinstance(entry, Mapping) and "value" not in entry:
            if set(entry) != {"only"}:
                raise unexpected('[values] or {"only": [values]}', entry)
            return ExtraValues(parse_values(read_list(entry["only"])), only=True)
        return ExtraValues(parse_values(read_list(entry)))

    return read_by_slot(node, read)


def _state(node: object) -> State:
    """Null and the empty list both stand for no value."""

    def read(given: object) -> str | list[str]:
        return list(read_texts(given)) if isinstance(given, list | tuple | None) else read_text(given)

    return read_by_slot(node, read)


def _written(node: object) -> State:
    state = _state(node)
    for slot, given in state.items():
        if any(len(text) > MAX_VALUE for text in read_texts(given)):
            raise InvalidInputError(f"{quoted(slot)}: A value is over {MAX_VALUE} characters. Shorten it.")
    return state


def _with_directives(message: Message, keys: Keys) -> Message:
    return replace(
        message,
        acts=optional(keys, "acts", lambda node: tuple(map(_hint, read_list(node)))),
        set=optional(keys, "set", _written) or {},
        clear=optional(keys, "clear", read_texts) or (),
        reset=optional(keys, "reset", read_texts) or (),
    )


def _hint(node: object) -> Act:
    keys = read_object(node, '{"act": "request", "slot": "domain-slot"}')
    act = required(keys, "act", read_text).strip().lower()
    # Other names are for the joint model. A misspelt hint must not pass for one, or it would be lost.
    if not act or any(OSA.distance(act, hint) <= len(hint) // 3 for hint in _HINTS):
        read_choice("act", act, _HINTS)
    refuse_near_misses(keys, ("slot", "value", "options"))
    if act != "request" and keys.get("value") is not None and "options" not in keys:
        return Act(act, options=_options({required(keys, "slot", read_text): keys["value"]}))
    if act in ("offer", "confirm") or (act != "request" and "options" in keys):
        return Act(act, options=required(keys, "options", _options))
    return Act(act, (required if act == "request" else optional)(keys, "slot", read_text))


def _options(node: object) -> tuple[Mapping[str, str], ...]:
    """Where an option gives a slot several values, those after the first follow as options of their own."""
    options: list[Mapping[str, str]] = []
    for entry in read_list(node):
        given = read_by_slot(entry, read_texts)
        options.append({slot: texts[0] for slot, texts in given.items() if texts})
        options += [{slot: text} for slot, texts in given.items() for text in texts[1:]]
    return tuple(options)


def _with_labels(message: Message, keys: Keys) -> Message:
    mentions = optional(keys, "mentions", lambda node: tuple(_mention(m, message) for m in read_list(node)))
    if message.speaker == "system":
        return replace(message, mentions=mentions)
    state = optional(keys, "state", _state)
    return replace(
        message,
        state=state and {slot: value for slot, value in state.items() if value},
        intent=optional(keys, "intent", read_text),
        acts=optional(keys, "acts", lambda node: tuple(map(_user_act, read_list(node)))),
        mentions=mentions,
    )


def _user_act(node: object) -> Act:
    keys = read_object({"act": node} if isinstance(node, str) else node, '{"act": "affirm"}')
    act = read_choice("act", required(keys, "act", read_text), get_args(UserAct))
    return Act(act, optional(keys, "slot", read_text))


def _mention(node: object, message: Message) -> Mention:
    keys = read_object(node, '{"slot": "domain-slot", "value": "...", "start": 0, "end": 4}')
    start, end = (required(keys, key, _offset) for key in ("start", "end"))
    if not start < end <= len(message.text):
        raise InvalidInputError(
            f"{start} to {end} is no stretch of the text's {len(message.text)} characters. Mend the offsets."
        )
    usual = "stored" if message.speaker == "user" else "offered"
    role = read_choice("role", keys.get("role") or usual, get_args(Role))
    value = optional(keys, "value", read_text) or message.text[start:end]
    return Mention(required(keys, "slot", read_text), value, start, end, cast(Role, role))


def _offset(node: object) -> int:
    if not (text := read_text(node)).isdecimal() or len(text) > 9:
        raise unexpected("a count of characters, from 0", node)
    return int(text)
