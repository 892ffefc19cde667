"""The errors that a user can cause and mend. Each message is one line that names the cause."""


class PunctError(Exception):
    """Base class of this package's errors."""


class ModelError(PunctError):
    """A model is unknown, missing, damaged or cannot run here."""


class InputError(PunctError, ValueError):
    """A text, file or corpus cannot be read."""


class ConfigError(PunctError, ValueError):
    """An option, a training config or a pipeline's order is wrong."""


class LanguageWarning(UserWarning):
    """A model is given a language that it was not trained on."""
