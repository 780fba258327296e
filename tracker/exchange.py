"""One exchange: the messages up to and including the user's next, made ready for the model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ontology_store.errors import InvalidInputError
from ontology_store.lookup import Snapshot
from tracker.context import Context, Evidence
from tracker.dialogue import MAX_TEXT, Message, requested_slots
from tracker.directives import check_known, system_acts, with_offers, with_scope, with_writes
from tracker.models.base import USER, Span, Turn
from tracker.reconciling import Reconciled, reconcile
from tracker.scope import scoped


@dataclass(frozen=True, slots=True)
class Exchange:
    turn: Turn
    messages: Sequence[Message]
    reconciled: Reconciled

    def evidence(self, span: Span) -> Evidence:
        """The span within its own message, since the model reads the system's messages joined."""
        position, start = (len(self.messages) - 1 if span.side == USER else 0), span.start
        while span.side != USER and start > len(self.messages[position].text):
            position, start = position + 1, start - len(self.messages[position].text) - 1
        words = self.messages[position].text[start : start + span.end - span.start]
        return Evidence(self.turn.context.messages + position, start, start + len(words), words)


def exchanges(messages: Sequence[Message]) -> Iterator[Sequence[Message]]:
    """System messages after the user's last one have nothing to change, and are left out."""
    start = 0
    for end, message in enumerate(messages, 1):
        if message.speaker == "user":
            yield messages[start:end]
            start = end


def system_text(messages: Sequence[Message]) -> str:
    return "\n".join(message.text for message in messages[:-1])


def local_time(messages: Sequence[Message], earlier: datetime | None) -> datetime | None:
    return next((message.now for message in reversed(messages) if message.now), earlier)


def prepare(
    ontology: Snapshot, context: Context, messages: Sequence[Message], now: datetime | None
) -> Exchange:
    now = (now or datetime.now()).replace(tzinfo=None)
    system, user = system_text(messages), messages[-1].text
    if max(len(system), len(user)) > MAX_TEXT:
        raise InvalidInputError(
            f"One side may say {MAX_TEXT:,} characters before the other speaks. Shorten it."
        )
    reconciled = reconcile(context, ontology, now)
    context, acts = reconciled.context, system_acts(ontology, messages[:-1])
    for message in messages:
        context = with_scope(context, ontology, message.domains, message.values)
        if message.speaker == "system":
            context = with_offers(with_writes(context, ontology, message, now), ontology, message, now)
    if context.domains and ontology.domains.keys().isdisjoint(context.domains):
        # All that the dialogue was limited to has been removed, and nothing could be tracked.
        check_known("domain", context.domains, ontology.domains)
    own = scoped(ontology, context)
    turn = Turn(own, context, system, user, now, requested_slots(acts), ontology.slots, acts=acts)
    return Exchange(turn, messages, replace(reconciled, context=context))
