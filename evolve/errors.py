"""The error of work that began and could not finish. It imports nothing, so that the command starts at once."""


class RunError(RuntimeError):
    """The commands print the message and exit 1. What was finished is kept."""


class LearningDiverged(RunError):
    """The stage's state is still that of the generation before. A resume would only diverge again."""
