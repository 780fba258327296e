"""Among a great many domains, the few that are worth the router's time."""

import numpy as np

from ontology_store.lookup import Vectors
from ontology_store.schema import Domain
from tracker.dialogue import domain_of
from tracker.models.hybrid.routing import hit_features
from tracker.models.hybrid.scene import Scene

_SHORTLIST = 12
_HIT_WEIGHT = 0.5


def shortlist(scene: Scene, states: Vectors) -> list[Domain]:
    """The domains in play, and those that the turn comes nearest to in meaning or in listed values."""
    domains, context = scene.domains, scene.context
    if len(domains) <= _SHORTLIST:
        return domains
    sides = np.stack(
        [side.sum(axis=0) for side in np.split(states[: len(scene.tokens)], [scene.tokens.user_start])]
    )
    sides /= np.linalg.norm(sides, axis=1, keepdims=True)
    likeness = np.vecdot(scene.profiles.of_domains(scene.ontology)[:, None], sides)
    likeness = (likeness - likeness.mean(axis=0)).max(axis=1).tolist()
    hits = {name: _HIT_WEIGHT * sum(features) for name, features in hit_features(scene).items()}
    scores = {
        domain.name: near + hits.get(domain.name, 0) for domain, near in zip(domains, likeness, strict=True)
    }
    in_play = {context.domain, *map(domain_of, (*context.state, *scene.turn.requested))}
    chosen = in_play | set(sorted(scores, key=scores.__getitem__)[-_SHORTLIST:])
    return [domain for domain in domains if domain.name in chosen]
