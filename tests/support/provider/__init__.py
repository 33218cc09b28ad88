"""A scripted model provider that speaks each wire format and can misbehave."""

from tests.support.provider.script import DIRECT_ANSWER, PROSE, Reply, Request, default_script
from tests.support.provider.server import ScriptedProvider

__all__ = ["DIRECT_ANSWER", "PROSE", "Reply", "Request", "ScriptedProvider", "default_script"]
