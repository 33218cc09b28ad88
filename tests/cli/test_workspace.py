import json

from tests.portable.archives import VERSION_1, content
from tests.support.command import one_error


async def test_an_archive_goes_in_and_comes_out_and_no_file_is_replaced_unasked(commands, author, tmp_path):
    commands.settings |= {"url": author.url, "token": author.token}
    given, written = tmp_path / "given.zip", tmp_path / "written.zip"
    given.write_bytes(VERSION_1)

    (novel,) = json.loads((await commands.run("workspace", "import", given, "--json")).out)["novels"]
    assert (await commands.run("workspace", "export", written, "--novel", novel["title"])).status == 0
    assert content(written.read_bytes()) == content(VERSION_1)
    assert "--force" in one_error(await commands.run("workspace", "export", given))
    given.write_bytes(VERSION_1[:1000])
    assert "damaged_archive" in one_error(await commands.run("workspace", "import", given))
