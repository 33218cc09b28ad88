"""ROOMY_* variables that nothing reads. They stop no start, since a rollback leaves the newer release's behind."""

import os
from difflib import get_close_matches

from roomy_cli.settings import HostedSettings
from roomy_cli.snapshots.settings import SnapshotSettings
from roomy_gateway.settings import GatewaySettings
from roomy_orchestrator.settings import OrchestratorSettings
from roomy_router.settings import RouterSettings
from roomy_worker.settings import WorkerSettings

_READERS = (HostedSettings, SnapshotSettings, GatewaySettings, OrchestratorSettings, RouterSettings, WorkerSettings)
_PREFIX = "ROOMY_"
# Without the prefix, which would make every name look like every other.
NAMES = {field.upper() for reader in _READERS for field in reader.model_fields} | {"URL", "TOKEN"}


def unknown_variables() -> list[str]:
    """A sentence about each, without its value."""
    given = {name.removeprefix(_PREFIX) for name in os.environ if name.startswith(_PREFIX)}
    return [
        f"{_PREFIX}{name} is not a setting, and has no effect."
        + "".join(f" Did you mean {_PREFIX}{close}?" for close in get_close_matches(name, NAMES, n=1))
        for name in sorted(given - NAMES)
        if not name.startswith("TEST_")
    ]
