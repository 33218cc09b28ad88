import re
from importlib import import_module

from pydantic_settings import BaseSettings

from roomy_cli.variables import NAMES
from tests.deploy.monitored import ROOT

SOURCES = [path for top in ("cli", "libs", "services") for path in ROOT.glob(f"{top}/*") if path.is_dir()]


def variables():
    """The fields of every settings class, and whatever else the code mentions."""
    found = set()
    for package in (each for folder in SOURCES for each in (folder, *folder.iterdir()) if each.match("roomy_*")):
        for path in package.rglob("*.py"):
            text = path.read_text()
            found.update(re.findall(r"\bROOMY_[A-Z_]+\b", text))
            for name in re.findall(r"^class (\w+Settings)\(", text, re.MULTILINE):
                settings = getattr(
                    import_module(".".join(path.relative_to(package.parent).with_suffix("").parts)), name
                )
                if issubclass(settings, BaseSettings):
                    prefix = settings.model_config["env_prefix"]
                    found.update(f"{prefix}{field.upper()}" for field in settings.model_fields)
    return found


def test_the_settings_page_names_every_variable_and_the_deployments_use_no_other():
    known = variables()
    assert set(re.findall(r"`(ROOMY_[A-Z_]+)", (ROOT / "docs/settings.md").read_text())) == known
    assert {f"ROOMY_{name}" for name in NAMES} == known
    files = [
        *(ROOT / "deploy").rglob("*.yaml"),
        ROOT / "Dockerfile",
        ROOT / "docs/hosting.md",
        ROOT / "docs/runbook.md",
    ]
    used = {name for path in files for name in re.findall(r"\bROOMY_(?!TEST_)[A-Z_]+\b", path.read_text())}
    assert used <= known
