"""The errors a user can act on. Each message names the cause and, where known, the next step."""


class PartwiseError(Exception):
    """Base class. The command line prints these without a traceback."""


class InputError(PartwiseError, ValueError):
    """A file, label, event or option cannot be used as given."""


class ModelError(PartwiseError):
    """A model store is missing, damaged or written by a newer release."""


class ServiceError(PartwiseError):
    """Kafka, Postgres or the local stack cannot do what was asked."""


class Unavailable(ServiceError):
    """A service failed in a way that waiting may cure."""
