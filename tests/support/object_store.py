"""A real S3 server: SeaweedFS, on the loopback address and with its telemetry off."""

import json
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from obstore.exceptions import BaseError
from obstore.store import S3Store

from tests.support.servers import LocalServer, free_port

KEY_ID, SECRET, BUCKET = "roomy-tests", "a-secret-for-these-tests-only", "books"


class LocalS3(LocalServer):
    def __init__(self):
        self.program = shutil.which("weed") or shutil.which("weed", path=Path(sys.prefix, "seaweedfs/bin"))
        if not self.program:
            pytest.skip("SeaweedFS (`weed`) is not installed; scripts/install-test-programs gets it with micromamba")
        super().__init__()
        self.endpoint = f"http://127.0.0.1:{self.port}"
        parts = ("master.port", "volume.port", "filer.port", "s3.port")
        self.ports = {name: free_port() for part in parts for name in (part, f"{part}.grpc")} | {"s3.port": self.port}

    def start(self):
        identity = {"name": "tests", "credentials": [{"accessKey": KEY_ID, "secretKey": SECRET}], "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        options = self.ports | {
            "dir": self.folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "s3.ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.electionTimeout": "200ms",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 20,
            "volume.minFreeSpace": "64MiB",
            "s3.config": "s3.json",
            "s3.port.iceberg": 0,
            "s3.localSocket": "s3.sock",
            "filer.localSocket": "filer.sock",
        }
        self.launch([self.program, "server", "-s3", *(f"-{name}={value}" for name, value in options.items())])

    def answers(self):
        assert self.process.poll() is None, (self.folder / "output.log").read_text()
        with suppress(httpx.TransportError, BaseError, FileNotFoundError):
            httpx.post(f"http://127.0.0.1:{self.ports['filer.port']}/buckets/{BUCKET}/", trust_env=False)
            # A tiny object is taken before there is a volume to hold a real one.
            return self.client().put("ready", bytes(300_000))

    def client(self, prefix=None):
        return S3Store(
            BUCKET,
            prefix=prefix,
            aws_endpoint_url_s3=self.endpoint,
            region="us-east-1",
            access_key_id=KEY_ID,
            secret_access_key=SECRET,
            client_options={"allow_http": True},
            retry_config={"max_retries": 0},
        )

    def settings(self, prefix):
        return {
            "snapshot_url": f"s3://{BUCKET}/{prefix}",
            "snapshot_endpoint": self.endpoint,
            "snapshot_access_key_id": KEY_ID,
            "snapshot_secret_access_key": SECRET,
            "snapshot_seconds": 0,
        }
