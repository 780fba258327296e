"""Reading a user's file, and writing one so that it is never seen half done."""

import os
import secrets
import sys
from contextlib import nullcontext
from pathlib import Path

from ontology_store.errors import InvalidInputError
from ontology_store.files.limits import MAX_FILE_BYTES

STANDARD_INPUT = "-"

_CHUNK = 1 << 20


def source_name(path: str | os.PathLike[str]) -> str:
    """What to call the file in a message."""
    return "Standard input" if os.fspath(path) == STANDARD_INPUT else os.fspath(path)


def not_text(subject: str, encoding: str) -> str:
    return f"{subject} is not {encoding.upper()} text. Save it as UTF-8, or give --encoding cp1252 or utf-16."


def read_bytes(path: str | os.PathLike[str], limit: int = MAX_FILE_BYTES) -> bytearray:
    """The content of a file, or for "-" of standard input."""
    name, data = source_name(path), bytearray()
    try:
        is_piped = os.fspath(path) == STANDARD_INPUT
        size = 0 if is_piped else Path(path).stat().st_size
        with nullcontext(sys.stdin.buffer) if is_piped else Path(path).open("rb") as file:
            while max(size, len(data)) <= limit and (chunk := file.read(_CHUNK)):
                data += chunk
    except OSError as error:
        raise InvalidInputError(f"Cannot read {name}: {error.strerror}. Check the path.") from None
    if max(size, len(data)) > limit:
        raise InvalidInputError(f"{name} is larger than {limit / (1 << 20):g} MB. Split it.")
    return data


def read_text(path: str | os.PathLike[str], encoding: str = "utf-8", limit: int = MAX_FILE_BYTES) -> str:
    """With no byte-order mark, and "\\n" for line ends."""
    try:
        text = read_bytes(path, limit).decode(encoding)
    except LookupError:
        raise InvalidInputError(f'No encoding "{encoding}". Try utf-8, utf-16 or cp1252.') from None
    except UnicodeError:
        raise InvalidInputError(not_text(source_name(path), encoding)) from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def replace_file(path: Path, *chunks: bytes | memoryview) -> None:
    """Write beside it, then rename: it holds the old content or the new, even if the process is killed."""
    temporary = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with temporary.open("wb") as file:
            if path.is_file():
                temporary.chmod(path.stat().st_mode)
            file.writelines(chunks)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
