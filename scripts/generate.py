"""Write the generated Python code and the OpenAPI document. `make generate` adds the browser's types."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def write_stubs() -> None:
    tools = Path(sys.executable).parent
    subprocess.run(
        [
            *(sys.executable, "-m", "grpc_tools.protoc", "-Iproto"),
            *(f"--plugin={tools / name}" for name in ("protoc-gen-mypy", "protoc-gen-mypy_grpc")),
            *("--python_out=libs", "--grpc_python_out=libs", "--mypy_out=quiet:libs", "--mypy_grpc_out=quiet:libs"),
            *sorted(str(path.relative_to(ROOT)) for path in (ROOT / "proto").rglob("*.proto")),
        ],
        cwd=ROOT,
        check=True,
    )


def write_openapi() -> None:
    # Imported only now, because the gateway needs the stubs.
    from roomy_gateway.app import create_app

    document = json.dumps(create_app().openapi(), indent=1, ensure_ascii=False)
    (ROOT / "docs/openapi.json").write_text(document + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_stubs()
    write_openapi()
