"""How much a file may hold. Each limit is checked before the memory or time that it guards is spent."""

from ontology_store.errors import InvalidInputError

MAX_FILE_BYTES = 256 << 20
MAX_DEPTH = 100
MAX_ITEMS = 10_000_000
"""In JSON or YAML."""
MAX_REPEATED_ITEMS = 1_000_000
"""By YAML aliases, or by references in a JSON Schema."""
MAX_SCHEMAS = 50_000
"""Within a JSON Schema, each counted whenever a reference leads to it."""
MAX_ROWS = 5_000_000
MAX_CELLS = 50_000_000
MAX_SLOTS = 10_000
"""Made from another tool's file, where a few references can stand for any number."""
MAX_FORMS = 1_000
MAX_UNZIP_RATIO = 100


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InvalidInputError(f"It has over {limit:,} {things}. Split it.")
