"""A log line for each erasure, revocation and change of role. A restore undoes these, but not the log."""

import logging

from roomy_gateway.deps import Principal

log = logging.getLogger(__name__)


def audit(caller: Principal, action: str, subject_id: str) -> None:
    """Call it after the commit. Ids only: a name is someone's text."""
    log.info("user %s %s %s, in workspace %s", caller.user_id, action, subject_id, caller.workspace_id)
