import logging

import typer

from roomy_cli.failures import reported
from roomy_cli.options import DataDirOption, JsonOption
from roomy_cli.terminal import one_line, print_json


def doctor(data_dir: DataDirOption = None, as_json: JsonOption = False) -> None:
    """Check the settings, storage, sign-in and models.

    Each model on a route gets one short, real call. The exit code is 1 if a check fails.
    """
    from roomy_cli.data_dir import DataDir
    from roomy_cli.doctor.examination import examine
    from roomy_cli.process import run

    # The findings say all that there is to say, and a library's log line may quote a URL with its password.
    logging.disable()
    findings = []

    async def report() -> None:
        async for finding in examine(DataDir(data_dir)):
            findings.append(finding)
            if not as_json:
                print(f"{finding.status:5} {one_line(finding.subject)}: {one_line(finding.detail)}", flush=True)

    with reported():
        run(report())
    if as_json:
        print_json([finding._asdict() | {"status": finding.status.lower()} for finding in findings])
    raise typer.Exit(any(finding.status == "FAIL" for finding in findings))
