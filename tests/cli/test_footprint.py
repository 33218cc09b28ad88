"""What a service loads before any work needs it. Every replica pays for that in memory and in time to start."""

import subprocess
import sys

import pytest

ON_DEMAND = {"lxml", "charset_normalizer", "numpy", "genai_prices", "alembic", "rich", "cryptography"}


@pytest.mark.parametrize("package", ["roomy_gateway", "roomy_orchestrator", "roomy_worker", "roomy_router"])
def test_large_libraries_wait_until_they_are_needed(package):
    program = f"import sys, roomy_cli.main, roomy_cli.hosted, {package}.service; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert f"{package}.service" in loaded
    assert not ON_DEMAND.intersection(loaded)
