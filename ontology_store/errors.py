"""Every error that a user can cause. Each message gives the cause and what to do about it."""


class DstError(Exception):
    """The root of the project's errors."""


class InvalidInputError(DstError):
    """A file, value or argument that cannot be read or is not allowed."""


class UnknownNameError(DstError):
    """A domain, slot, intent, value or revision that the ontology does not have."""


class StoreError(DstError):
    """A database that cannot be opened, read or written."""


class ModelError(DstError):
    """An encoder or trained model that cannot be fetched or loaded."""
