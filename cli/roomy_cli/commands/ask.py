import os
import sys
from contextlib import closing
from typing import Annotated
from uuid import UUID

import typer

from roomy_cli.choose import check_specialists, choose_novel
from roomy_cli.display import Display, footnotes
from roomy_cli.failures import reported
from roomy_cli.options import DataDirOption, JsonOption
from roomy_cli.terminal import note, print_json
from roomy_core.errors import Invalid


def ask(
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="Or - to read it from standard input.")],
    novel: Annotated[str, typer.Option("--novel", "-n", metavar="NOVEL", help="Its id, its title or part of it.")],
    specialists: Annotated[
        list[str] | None,
        typer.Option("--specialist", "-s", metavar="ID", help="Consult this one, such as medicine. Can be repeated."),
    ] = None,
    latest: Annotated[bool, typer.Option("--continue", "-c", help="Continue the novel's latest conversation.")] = False,
    conversation: Annotated[UUID | None, typer.Option(metavar="ID", help="Continue this conversation.")] = None,
    as_of: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Ask a first reader, who has read up to chapter N.")
    ] = None,
    as_json: JsonOption = False,
    data_dir: DataDirOption = None,
) -> None:
    """Ask a question about a novel.

    The answer goes to stdout as it is written, and progress to stderr. Ctrl-C stops the answer.
    """
    from roomy_cli.client import Api
    from roomy_cli.turn import Turn

    if sum(map(bool, (latest, conversation, as_of))) > 1:
        raise typer.BadParameter("Give only one of --continue, --conversation and --as-of.")
    with reported():
        api = Api(data_dir)
        if specialists:
            check_specialists(list(api.items("/specialists")), specialists)
        body = {"text": _text_of(question), "specialists": specialists or []}
        turn = Turn(api, choose_novel(list(api.items("/novels")), novel), body)
        if conversation:
            turn.conversation_id = str(conversation)
        elif latest:
            turn.continue_latest()
        else:
            turn.start_conversation(as_of)
        try:
            with closing(Display(streaming=not as_json)) as display:
                status = turn.run(display)
                display.finish()
        except KeyboardInterrupt:
            turn.stop()
            note("Stopped.")
            raise
        answer = turn.saved_answer()
        if as_json:
            ids = {"novel_id": turn.novel_id, "conversation_id": turn.conversation_id, "run_id": turn.run_id}
            print_json({"text": ""} | answer | ids | {"status": status})
        elif answer:
            for line in dict.fromkeys(footnotes(answer)):
                note(line)
        if status != "completed":
            sys.exit("roomy: The answer was stopped from elsewhere. (cancelled)")


def _text_of(question: str) -> str:
    try:
        return (sys.stdin.buffer.read() if question == "-" else os.fsencode(question)).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Invalid("not_text", "The question is not UTF-8 text.") from None
