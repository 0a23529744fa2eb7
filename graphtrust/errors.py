"""The errors that graphtrust raises. Each message gives the cause and the mend."""


class GraphtrustError(Exception):
    """Base of every error that a user can mend."""


class InputError(GraphtrustError, ValueError):
    """A file or frame cannot be read as it is. Nothing was written."""


class UsageError(GraphtrustError, ValueError):
    """An option is unknown, out of range, or does not suit the evidence."""


class NotFoundError(GraphtrustError, LookupError):
    """There is no such data set, object, user or result."""


class StateError(GraphtrustError):
    """A data set is unfinished, changed while it was read, or from a newer release."""


class DatabaseError(GraphtrustError):
    """Neo4j cannot be installed, started or reached, or it refused a statement."""
