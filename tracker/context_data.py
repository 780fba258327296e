"""A context as the JSON value that callers keep between turns."""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NoReturn

from ontology_store.errors import InvalidInputError
from ontology_store.names import printable
from tracker.context import VERSION, Context

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_ADVICE = "Pass the last turn's `context` unchanged, or none to start a dialogue."


class ContextData(dict[str, Any]):
    """A dict, so that any JSON library takes it, but one that cannot be changed."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("A context cannot be changed. To write state, use `set`, `clear` or `reset`.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type["ContextData"], tuple[dict[str, Any]]]:
        return ContextData, (dict(self),)


@cache
def _adapter() -> "TypeAdapter[Context]":
    # Imported here because tracking a file never writes a context out.
    from pydantic import TypeAdapter

    return TypeAdapter(Context)


def dump_context(context: Context) -> ContextData:
    return ContextData(_adapter().dump_python(context, mode="json"))


def load_context(data: Mapping[str, Any] | None) -> Context:
    from pydantic import ValidationError

    if data is None:
        return Context()
    if not isinstance(data, Mapping) or not isinstance(data.get("version"), int):
        raise InvalidInputError(f"That is not a context. {_ADVICE} The user's words go in `user=`.")
    if data["version"] > VERSION:
        raise InvalidInputError("The context is from a newer version of dst. Upgrade dst to go on with it.")
    try:
        context = _adapter().validate_python(dict(data))
    except ValidationError as error:
        place = printable(".".join(map(str, error.errors()[0]["loc"])))
        raise InvalidInputError(f"The context is damaged at {place}. {_ADVICE}") from None
    stamps = [
        *context.changed.values(),
        *(m.exchange for m in (*context.offers.values(), *context.discussed.values())),
    ]
    if not all(context.state.values()) or not all(0 <= n <= context.exchanges < 10**9 for n in [0, *stamps]):
        raise InvalidInputError(f"The context contradicts itself. {_ADVICE}")
    return context
