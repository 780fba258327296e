"""The names that the torch network and its ONNX export agree on."""

from typing import get_args

from tracker.dialogue import UserAct

# `inform` and `request` are not among them, since they follow from the slots.
ACTS: tuple[str, ...] = tuple(act for act in get_args(UserAct) if act not in ("inform", "request"))

OUTPUTS = {
    "encode": ("states",),
    "route": ("topics", "no_intent", "acts"),
    "read": (
        "read",
        "summary",
        "vector",
        "tags",
        "roles",
        "questions",
        "claims",
        "polarity",
        "stirred",
        "named",
    ),
    "score": ("scores",),
}
