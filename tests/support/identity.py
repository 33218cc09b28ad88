"""A real OpenID provider on loopback. `make dev` installs it."""

import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.servers import free_port, wait_for

FOLDER = Path(__file__).parents[1] / "accounts/identity_provider"


@contextmanager
def identity_provider(public_url):
    """Yields the settings of a gateway at that address that signs in through it."""
    port = free_port()

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(["node", "server.js", str(port), f"{public_url}/auth/oidc/callback"], cwd=FOLDER) as node:
        try:
            wait_for(listening, "the identity provider")
            client = {"oidc_client_id": "roomy", "oidc_client_secret": "client-secret"}
            yield client | {"public_url": public_url, "oidc_issuer": f"http://127.0.0.1:{port}"}
        finally:
            node.kill()
