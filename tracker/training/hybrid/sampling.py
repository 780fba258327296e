"""The stream of training batches. A step's batch depends only on the seed, so a run resumes exactly."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from random import Random

from ontology_store.errors import InvalidInputError
from ontology_store.memory import MemorySnapshot
from ontology_store.schema import DONTCARE, Ontology
from ontology_store.text import content_words, spoken_name
from tracker.dialogue import Corpus
from tracker.models.base import USER
from tracker.models.hybrid.runtime import WINDOW
from tracker.models.hybrid.scene import Stage
from tracker.training.hybrid.examples import Example, examples
from tracker.training.hybrid.misremembering import misremembered
from tracker.training.hybrid.rescoping import Rivals, rescope
from tracker.training.hybrid.rewording import after_question, invent_names, reword, shortened, with_slip
from tracker.training.vectors import VectorCache

_BATCHES_A_POOL = 24
# BERT's vocabulary is in order of frequency, and before these come signs and function words.
_COMMON_WORDS = range(2100, 12000)


def _texts(ontology: Ontology) -> Iterator[str]:
    for domain in ontology.domains:
        yield from (domain.text, spoken_name(domain.name), *(intent.text for intent in domain.intents))
        for slot in domain.slots:
            yield from (slot.text, spoken_name(slot.name), *content_words(slot.text))
            yield from (form for value in slot.values for form in value.forms)


def _fits(stage: Stage, example: Example) -> bool:
    turn = example.turn
    is_short = len(turn.system) + len(turn.user) < WINDOW
    return is_short or len(stage.encoder.tokenizer.encode(turn.system, turn.user)) <= WINDOW


def _answers_against_the_slot(example: Example) -> bool | None:
    """Whether a yes makes the boolean that was asked for false, or a no true. None if none is answered."""
    for slot in example.asked or ():
        value = example.after[slot][0].value if slot in example.after and slot in example.changed else None
        if value in ("true", "false"):
            return ("negate" if value == "true" else "affirm") in (example.acts or ())
    return None


def _weight(example: Example) -> float:
    """Rare operations fail quietly, so they are drawn more often, and small talk less."""
    # Many written yes-or-no questions are worded against their slot, and few real ones are.
    if (against := _answers_against_the_slot(example)) is not None:
        return 0.5 if against else 1.8
    before, after = example.turn.context.state, example.after
    for slot in example.changed:
        if len(after.get(slot, ())) < len(before.get(slot, ())) or after[slot][0].value == DONTCARE:
            return 1.6
    return 1.0 if example.changed or example.labels else 0.5


class Source:
    """One corpus, ready to draw from."""

    def __init__(
        self,
        stage: Stage,
        corpus: Corpus,
        share: float,
        unlist: float,
        rivals: bool = True,
        names: Collection[str] = (),
    ) -> None:
        vectors = VectorCache(stage.encoder)
        vectors(list(_texts(corpus.ontology)))
        ontology = MemorySnapshot(corpus.ontology, vectors)
        self.share = share
        found = (example for dialogue in corpus.dialogues for example in examples(stage, ontology, dialogue))
        self.examples = [example for example in map(shortened, found) if _fits(stage, example)]
        if not self.examples:
            raise InvalidInputError(
                "No turn can be trained on. One needs a `state` that sets a slot, and under about 150 words."
            )
        self._unlist = unlist
        self._names = names
        common = map(stage.encoder.tokenizer.id_to_token, _COMMON_WORDS)
        self._words = [word for word in common if word and word.isalpha()]
        self._rivals = Rivals(corpus.ontology) if rivals else None
        self._questions: dict[str, list[Example]] = {}
        for example in self.examples:
            if example.asked and all(label.span.side == USER for label in example.labels):
                self._questions.setdefault(example.domains[0], []).append(example)
        self._cumulative = list(accumulate(map(_weight, self.examples)))

    def pick(self, random: Random) -> Example:
        return random.choices(self.examples, cum_weights=self._cumulative)[0]

    def augment(self, example: Example, random: Random) -> Example:
        if (questions := self._questions.get(example.domains[0])) and random.random() < 0.25:
            example = after_question(example, random.choice(questions))
        if random.random() < 0.1:
            example = misremembered(example, random)
        if self._names:
            example = invent_names(example, self._names, self._words, random)
        rivals = self._rivals.draw(example, random) if self._rivals else []
        example = rescope(reword(example, random), rivals, self._unlist, random)
        return with_slip(example, random) if random.random() < 0.08 else example


class Batches:
    """Turns of like length share a batch, so that little of it is padding."""

    def __init__(self, sources: Sequence[Source], size: int, seed: int) -> None:
        self._sources = sources
        self._size = size
        self._seed = seed
        self._pool = lru_cache(maxsize=1)(self._draw_pool)

    def __getitem__(self, step: int) -> list[Example]:
        pool, part = divmod(step, _BATCHES_A_POOL)
        noise = Random(f"{self._seed} step {step}")
        return [source.augment(example, noise) for source, example in self._pool(pool)[part]]

    def _draw_pool(self, pool: int) -> list[list[tuple[Source, Example]]]:
        random, sources, size = Random(f"{self._seed} {pool}"), self._sources, self._size
        chosen = random.choices(sources, [source.share for source in sources], k=size * _BATCHES_A_POOL)
        picked = [(source, source.pick(random)) for source in chosen]
        picked.sort(key=lambda item: len(item[1].turn.system) + len(item[1].turn.user))
        parts = random.sample(range(_BATCHES_A_POOL), _BATCHES_A_POOL)
        return [picked[part * size : (part + 1) * size] for part in parts]
