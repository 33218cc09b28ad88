from roomy_cli.failures import reported
from roomy_cli.options import DataDirOption, JsonOption
from roomy_cli.terminal import note, one_line, print_json


def novels(as_json: JsonOption = False, data_dir: DataDirOption = None) -> None:
    """List the novels, newest first."""
    from roomy_cli.client import Api

    with reported():
        found = list(Api(data_dir).items("/novels"))
    if as_json:
        print_json(found)
        return
    for novel in found:
        print(one_line(novel["id"]), f" {novel['words']:>9,} words ", one_line(novel["title"]))
    if not found:
        note("There are no novels yet. Add one with `roomy import FILE`.")
