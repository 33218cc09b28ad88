"""A run in a terminal: the answer on stdout, and what Roomy is doing on stderr."""

import shutil
import sys
from collections.abc import Iterator
from typing import Any

from roomy_cli.terminal import inert, note, one_line

_STEPS = {
    "supervisor": "Thinking",
    "specialists": "Consulting the specialists",
    "synthesis": "Writing the answer",
}
_WAITS = {
    "download": "Downloading the trial model",
    "convert": "Converting the trial model",
    "load": "Loading the trial model",
    "reading": "The trial model is reading, which can take a minute",
}


def footnotes(answer: dict[str, Any]) -> Iterator[str]:
    """What a page shows around a saved answer: its sources, what failed the check against the text, and the model."""
    for citation in answer["citations"] or ():
        words = answer["text"][citation["answer_start"] : citation["answer_end"]]
        if not citation["verified"]:
            yield f"Not found in the manuscript: {words}"
        elif citation["kind"] == "marker":
            yield f"[{words.strip('[]')}] {citation['label']}: {citation['excerpt'][:60]}…"
    if omitted := (answer["reading"] or {}).get("omitted"):
        yield f"Did not fit: {', '.join(each['what'].replace('_', ' ') for each in omitted)}."
    if answer["provider"] == "trial":
        yield "Answered by the trial model, which makes slips. Give `roomy up` a provider's key for a better one."
    elif answer["provider"]:
        yield f"Answered by {answer['provider']}/{answer['model']}."


class Display:
    def __init__(self, *, streaming: bool) -> None:
        self._streaming = streaming
        self._text = ""
        self._printed = ""
        self._status = ""
        self._in_place = sys.stderr.isatty()

    def show(self, event: dict[str, Any]) -> None:
        match event:
            case {"type": "RUN_STARTED" | "TEXT_MESSAGE_START"}:
                self._text = ""
            case {"type": "TEXT_MESSAGE_CONTENT", "delta": delta}:
                self._text += inert(delta)
                self._print_text()
            case {"type": "STEP_STARTED", "stepName": step} if step in _STEPS:
                self.status(_STEPS[step])
            case {"type": "SUBAGENT_STARTED", "name": name}:
                self.say(f"Asking {name}: {event.get('description', '')}")
            case {"type": "SUBAGENT_FINISHED" | "SUBAGENT_ERROR" as ending, "subagentRunId": consultation}:
                outcome = "has answered" if ending == "SUBAGENT_FINISHED" else "is unavailable"
                self.say(f"{consultation.rpartition('/')[2]} {outcome}.")
            case {"type": "CUSTOM", "name": "waiting", "value": wait}:
                self.status(self._waiting(**wait))

    def status(self, text: str) -> None:
        """A passing state. It is left out once the answer has begun, so that it never breaks a line of it."""
        if text != self._status and not self._printed:
            self._status = text
            if self._in_place:
                self._rewrite_line(one_line(f"{text}…")[: shutil.get_terminal_size().columns - 1])
            else:
                note(f"{text}…")

    def say(self, text: str) -> None:
        if not self._printed:
            self._clear_status()
            note(text)

    def close(self) -> None:
        self._clear_status()
        if self._printed and not self._printed.endswith("\n"):
            print(flush=True)
        self._printed = ""

    def finish(self) -> None:
        """Call when the run has ended well, so that the last text printed is the one that was saved."""
        if self._printed != self._text and self._printed:
            self._start_again()
            self._print_text()
        self.close()

    def _print_text(self) -> None:
        # A replacement usually repeats what is on the screen, and then only its new part is printed.
        if not self._streaming or self._printed.startswith(self._text):
            return
        if not self._text.startswith(self._printed):
            self._start_again()
        self._clear_status()
        print(self._text[len(self._printed) :], end="", flush=True)
        self._printed = self._text

    def _start_again(self) -> None:
        self.close()
        note("The text above is replaced by what follows.")
        print()

    def _waiting(self, reason: str, done: int, total: int) -> str:
        what = _WAITS.get(reason, "Waiting for the model")
        if reason not in ("download", "convert") or not total:
            return what
        step = 1 if self._in_place else 10  # A log file gets ten lines, not hundreds.
        return f"{what}: {100 * done // total // step * step}% of {total / 1e9:.1f} GB"

    def _clear_status(self) -> None:
        if self._status and self._in_place:
            self._rewrite_line("")
        self._status = ""

    def _rewrite_line(self, text: str) -> None:
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
