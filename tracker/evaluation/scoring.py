"""Track labelled dialogues, each on the tracker's own earlier predictions, and count."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ontology_store.changes import Progress, no_progress
from ontology_store.lookup import Snapshot
from tracker.dialogue import Dialogue, State
from tracker.dialogue_files import CHUNK
from tracker.evaluation.comparing import (
    OPERATIONS,
    bears_out,
    calibration_error,
    differing,
    operations,
    pairs,
)
from tracker.evaluation.labels import Expected, Labelled, read_labels
from tracker.evaluation.report import Mistake, Report, Tally, WrongDialogue
from tracker.results import DialogueResult, TurnResult
from tracker.tracker import Tracker


def evaluate(
    tracker: Tracker, ontology: Snapshot, dialogues: Iterable[Dialogue], progress: Progress = no_progress
) -> Report:
    """`ontology` is the one that the tracker sees. The labels are checked before any turn is tracked."""
    labelled = read_labels(ontology, dialogues)
    return score(labelled, track_all(tracker, labelled, progress))


def score(labelled: Sequence[Labelled], results: Iterable[DialogueResult]) -> Report:
    """The same for results that are already at hand, in the order of their dialogues."""
    counts = _Counts()
    for item, result in zip(labelled, results, strict=True):
        counts.add(item, result)
    dialogues = [item.dialogue for item in labelled]
    return Report(
        dialogues=len(labelled),
        turns=counts.turns,
        joint_goal_accuracy=(counts.turns - sum(item.wrong_turns for item in counts.wrong)) / counts.turns,
        pairs=counts.pairs,
        changes=counts.changes,
        ece=calibration_error(counts.confidences),
        by_operation=counts.by_operation,
        by_slot=dict(sorted(counts.by_slot.items())),
        intent_accuracy=sum(counts.intents) / len(counts.intents) if counts.intents else None,
        # Where no turn is labelled `affirm`, the labels are most likely of other acts alone.
        affirm=counts.affirm if counts.affirm.labelled else None,
        worst=tuple(sorted(counts.wrong, key=lambda item: -item.wrong_turns)),
        unfit_labels=tuple(dict.fromkeys(label for item in labelled for label in item.unfit)),
        system_acts=any(m.speaker == "system" and m.acts for d in dialogues for m in d.turns),
        domains_given=any(d.domains or any(m.domains for m in d.turns) for d in dialogues),
    )


def track_all(tracker: Tracker, labelled: Sequence[Labelled], progress: Progress) -> Iterator[DialogueResult]:
    for start in range(0, len(labelled), CHUNK):
        progress("Tracking", start, len(labelled))
        yield from tracker.track([item.dialogue for item in labelled[start : start + CHUNK]])
    progress("Tracking", len(labelled), len(labelled))


class _Counts:
    def __init__(self) -> None:
        self.turns = 0
        self.pairs = self.changes = self.affirm = Tally()
        self.by_operation = dict.fromkeys(OPERATIONS, Tally())
        self.by_slot: dict[str, Tally] = defaultdict(Tally)
        self.confidences: list[tuple[float, bool]] = []
        self.intents: list[bool] = []
        self.wrong: list[WrongDialogue] = []

    def add(self, labelled: Labelled, result: DialogueResult) -> None:
        """Changes are counted from one labelled turn to the next."""
        before: tuple[State, State] = ({}, {})
        scored, wrong = 0, []
        for expected, turn in zip(labelled.turns, result.turns, strict=True):
            self._add_intent_and_acts(expected, turn)
            if (label := expected.state) is None:
                continue
            scored += 1
            self.confidences += [(change.confidence, bears_out(label, change)) for change in turn.changes]
            self._add_pairs(turn.state, label)
            self._add_changes(*before, turn.state, label)
            before = (turn.state, label)
            if slots := differing(label, turn.state):
                wrong.append((expected, tuple(Mistake(s, label.get(s), turn.state.get(s)) for s in slots)))
        self.turns += scored
        for first, mistakes in wrong[:1]:
            name = labelled.dialogue.id
            self.wrong.append(WrongDialogue(name, scored, len(wrong), first.turn, first.text, mistakes))

    def _add_intent_and_acts(self, expected: Expected, turn: TurnResult) -> None:
        if expected.intent is not None:
            self.intents.append(turn.intent is not None and turn.intent.name == expected.intent)
        if expected.affirms is not None:
            affirms = "affirm" in turn.acts
            self.affirm = self.affirm.plus(affirms, expected.affirms, affirms == expected.affirms)

    def _add_pairs(self, state: State, label: State) -> None:
        held, asked = pairs(state), pairs(label)
        for pair in held | asked:
            self.pairs = self.pairs.plus(pair in held, pair in asked, pair in held and pair in asked)

    def _add_changes(self, old_state: State, old_label: State, state: State, label: State) -> None:
        predicted, labelled = differing(old_state, state), differing(old_label, label)
        wrong = differing(state, label)
        for slot in {*predicted, *labelled}:
            outcome = (slot in predicted, slot in labelled, slot not in wrong)
            self.changes = self.changes.plus(*outcome)
            self.by_slot[slot] = self.by_slot[slot].plus(*outcome)
        # Here both sides must take the step, or a slot that was never filled would count as cleared.
        made, asked = set(operations(old_state, state)), set(operations(old_label, label))
        for step in made | asked:
            tally = self.by_operation[step[0]]
            self.by_operation[step[0]] = tally.plus(step in made, step in asked, step in made & asked)
