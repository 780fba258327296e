from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from ontology_store import OntologyStore
from ontology_store.editing import draft
from ontology_store.errors import DstError
from ontology_store.schema import Domain, Ontology, Slot, Value
from ontology_store.snapshot import StoreSnapshot
from ontology_store.sql.tables import slot_values

SLOTS = st.sampled_from(["a-x", "b-y"])
KEYS = ["red", "green", "blue", "pink", "dark", "pale"]
WORDS = st.sampled_from(KEYS[:4])
SYNONYMS = st.sampled_from(KEYS[4:])


def with_values(words):
    return Ontology((Domain("a", slots=(Slot("a", "x", values=tuple(map(Value, words))),)),))


def check(snapshot, model):
    assert {slot: (snapshot.count(slot), snapshot.values(slot).head(9)) for slot in snapshot.slots} == {
        slot: (len(values), tuple(Value(word, tuple(synonyms)) for word, synonyms in values.items()))
        for slot, values in model.items()
    }
    found = snapshot.lists_with(KEYS).items()
    assert {(slot, f.value, key) for slot, by_key in found for key in by_key for f in by_key[key]} == {
        (slot, word, key) for slot in model for word in model[slot] for key in (word, *model[slot][word])
    }


class StoreMachine(RuleBasedStateMachine):
    """The model is {slot: {value: [synonyms]}}, with a copy for each revision."""

    def __init__(self):
        super().__init__()
        self.store = OntologyStore(":memory:")
        self.model = {}
        self.revisions = [{}]
        self.unread = []
        self.patch = pytest.MonkeyPatch()

    def teardown(self):
        self.patch.undo()
        for snapshot in self.unread:
            check(snapshot, self.revisions[snapshot.revision])
        self.store.close()

    def attempt(self, allowed, edit, *arguments):
        if not allowed:
            with pytest.raises(DstError):
                edit(*arguments)
        elif edit(*arguments).changes:
            self.revisions.append(None)
        return allowed

    @initialize(most_at_once=st.sampled_from([1, 2000]))
    def start(self, most_at_once):
        """With 1, most edits take the path of a large import."""
        self.patch.setattr(draft, "_MOST_AT_ONCE", most_at_once)
        self.add_slot("a-x")

    @rule(slot=SLOTS)
    def add_slot(self, slot):
        self.attempt(True, self.store.add_slot, slot)
        self.model.setdefault(slot, {})

    @rule(slot=SLOTS)
    def remove_slot(self, slot):
        if self.attempt(slot in self.model, self.store.remove_slot, slot):
            del self.model[slot]

    @rule(slot=SLOTS, words=st.lists(WORDS, min_size=1, max_size=3))
    def add_values(self, slot, words):
        if self.attempt(slot in self.model, self.store.add_value, slot, *words):
            for word in words:
                self.model[slot].setdefault(word, [])

    @rule(slot=SLOTS, word=WORDS)
    def remove_value(self, slot, word):
        if self.attempt(word in self.model.get(slot, {}), self.store.remove_value, slot, word.upper()):
            del self.model[slot][word]

    @rule(slot=SLOTS, old=WORDS, new=WORDS)
    def rename_value(self, slot, old, new):
        values = self.model.get(slot, {})
        if self.attempt(
            old in values and (new == old or new not in values), self.store.rename_value, slot, old, new
        ):
            self.model[slot] = {new if word == old else word: synonyms for word, synonyms in values.items()}

    @rule(slot=SLOTS, word=WORDS, synonym=SYNONYMS)
    def toggle_synonym(self, slot, word, synonym):
        synonyms = self.model.get(slot, {}).get(word)
        if synonyms and synonym in synonyms:
            self.attempt(True, self.store.remove_synonym, slot, word, synonym)
            synonyms.remove(synonym)
        elif self.attempt(synonyms is not None, self.store.add_synonym, slot, word, synonym):
            synonyms.append(synonym)

    @rule(words=st.lists(WORDS, unique=True), stop=st.sampled_from([None, "Writing", "Writing slot_values"]))
    def replace(self, words, stop):
        """It may be interrupted, before it publishes or after."""

        def progress(work, done, total):
            if work == stop:
                raise InterruptedError

        finished = None
        with suppress(InterruptedError):
            finished = self.store.import_ontology(with_values(words), replace=True, progress=progress)
        if self.store.snapshot().revision == len(self.revisions):
            self.revisions.append(None)
        elif not finished:
            return
        kept = [word for word in self.model.get("a-x", {}) if word in words]
        self.model = {"a-x": {word: [] for word in kept + words}}

    @rule(data=st.data())
    def revert(self, data):
        revision = data.draw(st.integers(0, len(self.revisions) - 1))
        self.attempt(True, self.store.revert, revision)
        self.model = deepcopy(self.revisions[revision])

    @rule()
    def reindex_finds_nothing(self):
        assert self.store.reindex().edit.changes == ()

    @rule(slot=SLOTS, word=WORDS)
    def toggle_value_in_plain_sql(self, slot, word):
        self.reindex_finds_nothing()
        if (values := self.model.get(slot)) is None:
            return
        with self.store._database.transaction() as connection:
            if values.pop(word, None) is None:
                values[word] = []
                connection.execute(slot_values.insert().values(slot=slot, value=f" {word} "))
            else:
                connection.execute(slot_values.delete().filter_by(slot=slot, value=word))
        self.attempt(True, lambda: self.store.reindex().edit)

    @rule()
    def take_a_snapshot_to_read_at_the_end(self):
        self.unread.append(StoreSnapshot(self.store.snapshot().contents, self.store._source, None))

    @invariant()
    def the_store_agrees(self):
        if self.revisions[-1] is None:
            self.revisions[-1] = deepcopy(self.model)
        assert self.revisions[-1] == self.model
        snapshot = self.store.snapshot()
        assert snapshot.revision == len(self.revisions) - 1
        check(snapshot, self.model)


TestStore = StoreMachine.TestCase
TestStore.settings = settings(
    max_examples=25, stateful_step_count=25, derandomize=True, deadline=None, database=None
)
