"""The names that the torch network and its ONNX export agree on."""

from tracker.dialogue import STATED_ACTS

ACTS = STATED_ACTS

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
