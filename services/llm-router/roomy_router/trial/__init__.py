"""A real model for an installation that has no provider. Only its child process needs the `trial` extra."""

from roomy_router.trial.model import TrialModel
from roomy_router.trial.recipe import CONTEXT_WINDOW, MODEL_NAME, SYSTEM_SUFFIX

__all__ = ["CONTEXT_WINDOW", "MODEL_NAME", "SYSTEM_SUFFIX", "TrialModel"]
