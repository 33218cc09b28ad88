import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from roomy_core.errors import CallFailed
from roomy_router.trial import download
from roomy_router.trial.recipe import SMOL_LM3, File

WEIGHTS = random.Random(0).randbytes(300_000)
RECIPE = SMOL_LM3._replace(files=[File("weights", len(WEIGHTS), hashlib.sha256(WEIGHTS).hexdigest())])


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) if hub.ranges else 0
        hub.starts.append(start)
        if hub.allowance <= 0:
            self.send_error(503)
            return
        self.send_response(206 if hub.ranges else 200)
        self.send_header("Content-Length", str(len(hub.content) - start))
        self.end_headers()
        hub.allowance -= self.wfile.write(hub.content[start : start + hub.cut_after])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        vars(server).update(content=WEIGHTS, ranges=True, starts=[], cut_after=10**6, allowance=10**6)
        monkeypatch.setattr(download, "hf_hub_url", lambda *_, **__: f"http://127.0.0.1:{server.server_port}/")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def fetch(folder):
    steps = []
    download.fetch(RECIPE, download.gather(RECIPE, folder), folder, lambda *step: steps.append(step))
    return steps


def test_a_download_resumes_after_a_cut_and_after_giving_up(hub, tmp_path):
    hub.cut_after, hub.allowance = 100_000, 200_000
    with pytest.raises(CallFailed, match=r"127\.0\.0\.1: HTTP 503"):
        fetch(tmp_path)
    assert download.bytes_left(RECIPE.files, tmp_path) == 100_000

    hub.allowance = 100_000
    steps = fetch(tmp_path)

    assert (tmp_path / "weights").read_bytes() == WEIGHTS
    assert list(dict.fromkeys(hub.starts)) == [0, 100_000, 200_000]
    assert (steps[0], steps[-1]) == (("download", 200_000, 300_000), ("download", 300_000, 300_000))
    assert fetch(tmp_path) == []


def test_a_server_that_cannot_resume_gives_the_same_file(hub, tmp_path):
    (tmp_path / "weights.part").write_bytes(WEIGHTS[:1000])
    hub.ranges = False
    fetch(tmp_path)
    assert (tmp_path / "weights").read_bytes() == WEIGHTS


def test_damaged_weights_are_not_kept(hub, tmp_path):
    hub.content = WEIGHTS[::-1]
    with pytest.raises(CallFailed, match="arrived damaged"):
        fetch(tmp_path)
    assert not list(tmp_path.iterdir())
