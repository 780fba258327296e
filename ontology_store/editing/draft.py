"""The ontology while it is being edited. Nothing here writes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from operator import attrgetter

from sqlalchemy import Connection

from ontology_store.changes import Change, Kind
from ontology_store.editing.list_draft import ListDraft
from ontology_store.errors import InvalidInputError, UnknownNameError
from ontology_store.names import check_name, quoted, split_id, unknown_name
from ontology_store.schema import Domain, Intent, Ontology, Part, Slot, Value, assemble
from ontology_store.sql.published import Contents, PartKey, Placed, read_contents_at
from ontology_store.validation import WRITTEN_AS, at, check_values_fit, clean_description, with_options

# An edit that reads and writes no more rows than this may hold the write lock while it does so.
_MOST_AT_ONCE = 2000


@dataclass(frozen=True, slots=True)
class Plan:
    """A checked edit, and the revision that it was worked out from."""

    contents: Contents
    changes: tuple[Change, ...]
    new_positions: Mapping[str, range]
    """For each list, the places given to values that it never had."""
    is_large: bool


def _rules_differ(old: object, new: Slot) -> bool:
    """Whether values that suited the old slot must be checked again, which means reading them all."""
    rules = attrgetter("type", "min", "max", "values_from")
    takes_any = new.type not in WRITTEN_AS and new.values_from is None
    return isinstance(old, Slot) and not takes_any and rules(old) != rules(new)


class Draft:
    domains: dict[str, Domain]
    intents: dict[str, Intent]
    slots: dict[str, Slot]

    def __init__(self, connection: Connection, contents: Contents) -> None:
        self.connection = connection
        self.head = contents.head
        self.published = contents.parts
        self._contents = contents
        self._lists: dict[str, ListDraft] = {}
        self._set_parts(self.published)

    def put_domain(self, name: str, description: str = "") -> None:
        """Create it if need be. An empty description leaves the one it has."""
        check_name("domain", name)
        with at(name):
            if (description := clean_description(description)) or name not in self.domains:
                self.domains[name] = Domain(name, description)

    def put_intent(self, intent: str, description: str = "") -> None:
        domain, name = split_id("intent", intent)
        if domain not in self.domains:
            raise unknown_name("domain", domain, self.domains)
        with at(intent):
            if (description := clean_description(description)) or intent not in self.intents:
                self.intents[intent] = Intent(domain, name, description)

    def put_slot(self, slot: str, options: Mapping[str, object]) -> None:
        """Create it and its domain if need be. Options that are not given stay as they are."""
        domain, name = split_id("slot", slot)
        self.put_domain(domain)
        self.slots[slot] = with_options(self.slots.get(slot) or Slot(domain, name), options)

    def remove_domain(self, name: str) -> None:
        if self.domains.pop(name, None) is None:
            raise unknown_name("domain", name, self.domains)
        for slot in [slot for slot in self.slots.values() if slot.domain == name]:
            self.remove_slot(slot.id)
        self.intents = {key: intent for key, intent in self.intents.items() if intent.domain != name}

    def remove_intent(self, intent: str) -> None:
        if self.intents.pop(intent, None) is None:
            raise unknown_name("intent", intent, self.intents)

    def remove_slot(self, slot: str) -> None:
        self.own_values(self.slot(slot).id).restore({})
        del self.slots[slot]

    def slot(self, slot: str) -> Slot:
        if slot not in self.slots:
            raise unknown_name("slot", slot, self.slots)
        return self.slots[slot]

    def values(self, slot: str) -> ListDraft:
        """The list that the slot uses, which may be another slot's."""
        return self.own_values(self.slot(slot).values_from or slot)

    def own_values(self, slot: str) -> ListDraft:
        if slot not in self._lists:
            self._lists[slot] = ListDraft(self.connection, self._contents.list_of(slot))
        return self._lists[slot]

    def revert(self, revision: int) -> None:
        if not isinstance(revision, int) or not 0 <= revision <= self.head.revision:
            raise UnknownNameError(
                f"No revision {revision}: the latest is {self.head.revision}. See: dst ontology history"
            )
        then = read_contents_at(self.connection, revision)
        self._set_parts(then.parts)
        for slot, stored in self._contents.lists.items():
            if then.list_of(slot) != stored:
                self.own_values(slot).revert(then.list_of(slot))

    def ontology(self) -> Ontology:
        parts = [part for parts in self._by_kind().values() for part in parts.values()]
        return assemble(parts, {slot: self.own_values(slot).everything() for slot in self.slots})

    def plan(self) -> Plan:
        changes, lists = self._changes(), self._lists
        rows = sum(len(c.after.forms) if isinstance(c.after, Value) else 1 for c in changes)
        rows += sum(values.values_read for values in lists.values())
        new_positions = {slot: values.new_positions for slot, values in lists.items()}
        return Plan(self._contents, changes, new_positions, rows > _MOST_AT_ONCE)

    def _changes(self) -> tuple[Change, ...]:
        """How the draft differs from what is published. Raises unless it is a valid ontology."""
        parts = list(self._part_changes())
        values = [change for values in self._lists.values() for change in values.changes()]
        self._check_case()
        for slot in self.slots.values():
            self._check_sharing(slot)
        for change in parts:
            if isinstance(change.after, Slot) and _rules_differ(change.before, change.after):
                with at("With these options"):
                    check_values_fit(change.after, self.own_values(change.name).everything())
        for change in values:
            if isinstance(change.after, Value):
                check_values_fit(self.slots[change.name], [change.after])
        return (*parts, *values)

    def _set_parts(self, parts: Mapping[PartKey, Placed]) -> None:
        self._positions = {key: placed.position for key, placed in parts.items()}
        self.domains = {name: part for (_, name), (_, part) in parts.items() if isinstance(part, Domain)}
        self.intents = {name: part for (_, name), (_, part) in parts.items() if isinstance(part, Intent)}
        self.slots = {name: part for (_, name), (_, part) in parts.items() if isinstance(part, Slot)}

    def _by_kind(self) -> dict[Kind, Mapping[str, Part]]:
        return {"domain": self.domains, "intent": self.intents, "slot": self.slots}

    def _part_changes(self) -> Iterator[Change]:
        free = count(max(self._positions.values(), default=-1) + 1)
        now = {
            (kind, name): Placed(
                self._positions[kind, name] if (kind, name) in self._positions else next(free), part
            )
            for kind, parts in self._by_kind().items()
            for name, part in parts.items()
        }
        for key, placed in {**self.published, **now}.items():
            before, after = self.published.get(key), now.get(key)
            if before != after:
                yield Change(
                    *key, placed.position, before.part if before else None, after.part if after else None
                )

    def _check_case(self) -> None:
        for kind, parts in self._by_kind().items():
            seen: dict[str, str] = {}
            for name in parts:
                if (first := seen.setdefault(name.casefold(), name)) != name:
                    raise InvalidInputError(
                        f"The {kind} {quoted(name)} differs from {first} only in case. Use {first}."
                    )

    def _check_sharing(self, slot: Slot) -> None:
        if slot.values_from is None:
            return
        if slot.values_from not in self.slots and ("slot", slot.values_from) in self.published:
            raise InvalidInputError(
                f"{slot.id} shares the values of {slot.values_from}, which cannot go before it. "
                f"Remove {slot.id} first, or change its values_from."
            )
        with at(f"{slot.id}, values_from"):
            owner = self.slot(slot.values_from)
        if owner.values_from is not None:
            raise InvalidInputError(
                f"{slot.id} cannot share the values of {owner.id}, which takes its own from "
                f"{owner.values_from}. In values_from, name a slot that holds a list."
            )
        if slot.type in WRITTEN_AS and owner.type != slot.type:
            raise InvalidInputError(
                f"The {slot.type} slot {slot.id} cannot share the values of the {owner.type} slot "
                f"{owner.id}. Give them one type."
            )
