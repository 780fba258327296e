"""What the system's `acts` add to the text, on written dialogues whose labels give those hints.

python -m benchmarks.hints
"""

from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.common import YARDSTICK, Limit, store_of
from tracker import Tracker
from tracker.corpora import read_corpus
from tracker.dialogue import Act, Message, with_system, words_alone
from tracker.evaluation import evaluate
from tracker.evaluation.corpus import sample
from tracker.models.description import SHIPPED


def with_requests(system: Message) -> Message:
    return replace(system, acts=tuple(act for act in system.acts or () if act.act == "request"))


def with_requests_and_offers(system: Message) -> Message:
    """The labels do not group values into options, so each slot's nth value goes into the nth."""
    offered: dict[str, dict[str, None]] = {}
    for mention in system.mentions or ():
        if mention.role == "offered":
            offered.setdefault(mention.slot, {})[mention.value] = None
    options = tuple(
        {slot: value for slot, value in zip(offered, values, strict=True) if value is not None}
        for values in zip_longest(*offered.values())
    )
    offers = (Act("offer", options=options),) if options else ()
    return replace(system, acts=(*(with_requests(system).acts or ()), *offers))


_HINTS = {
    "Text alone": words_alone,
    "With requests": with_requests,
    "With requests and offers": with_requests_and_offers,
}


def main(
    folder: Annotated[Path, typer.Argument()] = YARDSTICK, model: Path = SHIPPED, limit: Limit = None
) -> None:
    corpus = read_corpus("written", folder)
    dialogues = sample(corpus.dialogues, limit)
    with store_of(corpus.ontology, model) as store:
        tracker = Tracker(store, model)
        for name, hints in _HINTS.items():
            report = evaluate(tracker, store.snapshot(), [with_system(d, hints) for d in dialogues])
            print(
                f"{name}: joint goal accuracy {report.joint_goal_accuracy:.1%} of {report.turns} turns; "
                f"precision of changes {report.change_precision:.1%}"
            )


if __name__ == "__main__":
    typer.run(main)
