"""The meaning of the marks: plays a dialogue's turns in order to get its labels."""

from ontology_store.errors import InvalidInputError
from ontology_store.schema import DONTCARE, Ontology, Slot
from tracker.corpora.written.declarations import listed_form, storable
from tracker.corpora.written.markup import MarkedTurn, Span
from tracker.dialogue import STATED_ACTS, Act, Mention, Message, Role, as_list

_SIGNS: dict[str, Role] = {"~": "ignored", "!": "refused", "-": "withdrawn"}
_VERBS = ("accept", "set", "any", "clear", "copy", "intent", "ask", "act")


class Replay:
    """One dialogue so far. `labels_acts` says whether a user turn with no `{act}` is known to have none."""

    def __init__(self, ontology: Ontology, topic: str, labels_acts: bool) -> None:
        self.topic = topic
        self.messages: list[Message] = []
        self._slots = ontology.slots
        self._intents = {intent.id for domain in ontology.domains for intent in domain.intents}
        self._labels_acts = labels_acts
        self._state: dict[str, str | list[str]] = {}
        self._offers: dict[str, list[str]] = {}

    def system(self, turn: MarkedTurn) -> None:
        if any(verb != "ask" for verb, _ in turn.operations) or any(s.sign == "-" for s in turn.spans):
            raise InvalidInputError("A system turn cannot change the state. Its only operation is {ask SLOT}")
        mentions = tuple(self._mention(span, "offered") for span in turn.spans)
        offers: dict[str, list[str]] = {}
        for mention in mentions:
            if mention.role == "offered" and mention.value not in offers.setdefault(mention.slot, []):
                offers[mention.slot].append(mention.value)
        self._offers |= offers
        self.messages.append(Message("system", turn.text, acts=self._requests(turn), mentions=mentions))

    def user(self, turn: MarkedTurn) -> None:
        before = dict(self._state)
        mentions = tuple(self._mention(span, "stored") for span in turn.spans)
        self._update(turn, mentions)
        acts = self._acts(turn, informs=self._state != before)
        state, intent = dict(self._state), self._intent(turn)
        self.messages.append(
            Message("user", turn.text, acts=acts, state=state, intent=intent, mentions=mentions)
        )

    def _update(self, turn: MarkedTurn, mentions: tuple[Mention, ...]) -> None:
        """In this order a turn can replace what it withdraws, overrule an offer, and copy what it sets."""
        for mention in mentions:
            if mention.role == "withdrawn":
                self._withdraw(self._slots[mention.slot], mention.value)
        for verb, argument in turn.operations:
            self._operate(verb, argument)
        for mention in mentions:
            if mention.role == "stored":
                self._store(self._slots[mention.slot], mention.value)
        for argument in turn.arguments("copy"):
            target, _, source = argument.partition("<")
            self._state[self._slot(target).id] = self._held(self._slot(source))

    def _operate(self, verb: str, argument: str) -> None:
        match verb:
            case "set":
                name, _, said = argument.partition("=")
                slot = self._slot(name)
                self._store(slot, storable(slot, said.strip()))
            case "accept":
                for slot in map(self._slot, argument.split()):
                    self._accept(slot)
            case "any":
                self._state |= {self._slot(name).id: DONTCARE for name in argument.split()}
            case "clear":
                for slot in map(self._slot, argument.split()):
                    self._held(slot)
                    del self._state[slot.id]
            case _ if verb not in _VERBS:
                raise InvalidInputError(f'No operation "{verb}". Choose from: {", ".join(_VERBS)}')

    def _store(self, slot: Slot, value: str) -> None:
        held = self._state.get(slot.id)
        if not slot.multiple:
            self._state[slot.id] = value
        elif not isinstance(held, list):
            self._state[slot.id] = [value]
        elif value not in held:
            self._state[slot.id] = [*held, value]

    def _accept(self, slot: Slot) -> None:
        offered = self._offers.get(slot.id, [])
        if not offered:
            raise InvalidInputError(f"Nothing was offered for {slot.id}. Mark the offer in a system turn")
        if len(offered) > 1 and not slot.multiple:
            raise InvalidInputError(
                f"Several values were offered for {slot.id}. Write {{set {slot.name}=VALUE}}"
            )
        for value in offered:
            self._store(slot, value)

    def _withdraw(self, slot: Slot, value: str) -> None:
        values = as_list(self._held(slot))
        kept = [other for other in values if other.casefold() != value.casefold()]
        # Dates and times are kept as said, so other words may name the one that is held.
        if kept == values and slot.type not in ("date", "time"):
            raise InvalidInputError(f'{slot.id} does not hold "{value}". It holds: {", ".join(values)}')
        if kept and slot.multiple:
            self._state[slot.id] = kept
        else:
            del self._state[slot.id]

    def _held(self, slot: Slot) -> str | list[str]:
        if slot.id not in self._state:
            raise InvalidInputError(f"{slot.id} is empty. Set it in an earlier turn")
        return self._state[slot.id]

    def _mention(self, span: Span, unsigned: Role) -> Mention:
        slot, role = self._slot(span.slot), _SIGNS.get(span.sign, unsigned)
        value = listed_form(slot, span.said) if role in ("ignored", "refused") else storable(slot, span.said)
        return Mention(slot.id, value, span.start, span.end, role)

    def _requests(self, turn: MarkedTurn) -> tuple[Act, ...]:
        return tuple(Act("request", self._slot(name).id) for name in " ".join(turn.arguments("ask")).split())

    def _acts(self, turn: MarkedTurn, informs: bool) -> tuple[Act, ...] | None:
        if not self._labels_acts:
            return self._requests(turn) or None
        names = " ".join(turn.arguments("act")).split()
        for name in names:
            if name not in STATED_ACTS:
                raise InvalidInputError(f'No act "{name}". Choose from: {", ".join(STATED_ACTS)}')
        return (*map(Act, [*names, "inform"] if informs else names), *self._requests(turn))

    def _intent(self, turn: MarkedTurn) -> str | None:
        intent = None
        for intent in map(self._qualified, turn.arguments("intent")):
            if intent not in self._intents:
                raise InvalidInputError(f"No intent {intent}. Declare it with an intent line")
        return intent

    def _slot(self, name: str) -> Slot:
        slot = self._qualified(name.strip())
        if slot not in self._slots:
            raise InvalidInputError(f"No slot {slot}. Declare it with a slot line")
        return self._slots[slot]

    def _qualified(self, name: str) -> str:
        return name if "-" in name else f"{self.topic}-{name}"
