"""The machinery that every model-backed action shares. A workflow is an async function from a `Run` to a `Save`."""

from roomy_core.runs import Save
from roomy_orchestrator.runs.batches import OnResult, gather, plan
from roomy_orchestrator.runs.run import Run, Services, Workflow

__all__ = ["OnResult", "Run", "Save", "Services", "Workflow", "gather", "plan"]
