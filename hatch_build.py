"""Builds the browser app into the wheel."""

import shutil
import subprocess
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BrowserApp(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":
            return  # The Makefile builds it in place.
        npm = shutil.which("npm")
        if not npm:
            raise RuntimeError("Building Roomy's browser app needs Node.js 20 or later, with npm on PATH.")
        web = Path(self.root, "services/gateway/web")
        if not (web / "node_modules").exists():
            subprocess.run([npm, "ci", "--no-audit", "--no-fund", "--include=dev"], cwd=web, check=True)
        subprocess.run([npm, "run", "build"], cwd=web, check=True)
