"""The joint model's scheduled sampling of state: the tracker meets the errors of its own earlier turns.

Turns are drawn one at a time, so the errors are made up, in the kinds that the tracker makes.
"""

from dataclasses import replace
from random import Random

from tracker.context import Held
from tracker.training.hybrid.examples import Example


def _wrong_value(example: Example, slot: str, random: Random) -> tuple[Held, ...]:
    """Another listed value, or that of another slot of its type, or none."""
    ontology, state = example.turn.ontology, example.turn.context.state
    kind = ontology.slots[slot].type
    wrong: list[tuple[Held, ...]] = [(Held(value.value),) for value in ontology.values(slot).head(8)]
    if not wrong:
        wrong = [held[:1] for other, held in state.items() if ontology.slots[other].type == kind]
    wrong = [held for held in wrong if held[0].value != state[slot][0].value]
    return random.choice(wrong) if wrong and random.random() < 0.4 else ()


def misremembered(example: Example, random: Random) -> Example:
    """One held value is lost or wrong. It is put right only if the exchange says the value again."""
    context, slots = example.turn.context, example.turn.ontology.slots
    steady = [slot for slot in context.state if slot not in example.changed and not slots[slot].multiple]
    said = [
        x.slot
        for x in example.labels
        if x.slot in steady
        and x.role in ("stored", "offered")
        and x.value.value == context.state[x.slot][0].value
        and sum(other.slot == x.slot for other in example.labels) == 1
    ]
    silent = [slot for slot in steady if all(x.slot != slot for x in example.labels)]
    # Without a label, a value may be said again and not marked.
    if not example.every_mention or not (said or silent):
        return example
    slot = random.choice(said or silent)
    wrong = _wrong_value(example, slot, random)
    before, after = (
        {s: h for s, h in {**state, slot: wrong}.items() if h} for state in (context.state, example.after)
    )
    # An offer that was taken up and then lost would look like one that was passed over.
    offers = {name: offer for name, offer in context.offers.items() if name != slot}
    turn = replace(example.turn, context=replace(context, state=before, offers=offers))
    return replace(example, turn=turn, after=example.after if said else after)
