"""One question and its answer, through the public API."""

from contextlib import suppress
from typing import Any
from uuid import uuid4

from roomy_cli.client import Api
from roomy_cli.display import Display
from roomy_cli.watch import persistently, watch
from roomy_core.errors import NotFound, RoomyError, Unavailable


class Turn:
    def __init__(self, api: Api, novel_id: str, body: dict[str, Any]) -> None:
        self._api, self._body, self._key = api, body, str(uuid4())
        self._conversations = f"/novels/{novel_id}/conversations"
        self._is_new = False
        self.novel_id, self.conversation_id, self.run_id = novel_id, "", ""

    def start_conversation(self, as_of: int | None) -> None:
        chapter_id = None
        if as_of:
            chapters = self._api.call("GET", f"/novels/{self.novel_id}")["chapters"]
            chapter_id = next((each["id"] for each in chapters if each["number"] == as_of), None)
            if chapter_id is None:
                raise NotFound("chapter_not_found", f"This novel has no chapter {as_of}.")
        self.conversation_id = self._api.call("POST", self._conversations, json={"as_of_chapter_id": chapter_id})["id"]
        self._is_new = True

    def continue_latest(self) -> None:
        latest = next(self._api.items(self._conversations, limit=1), None)
        if latest is None:
            raise NotFound("conversation_not_found", "This novel has no conversation to continue.")
        self.conversation_id = latest["id"]

    def run(self, display: Display) -> str:
        """Returns `completed`, or `cancelled` if it was stopped from elsewhere; raises if it failed."""
        try:
            persistently(self._send)
        except RoomyError as error:
            # A refused question must not leave an empty conversation behind. After an outage, it may have been saved.
            if self._is_new and not isinstance(error, Unavailable):
                with suppress(RoomyError):
                    self._api.call("DELETE", self._conversation)
            raise
        for event in watch(self._api, self.run_id, on_drop=lambda: display.status("Reconnecting")):
            display.show(event)
        if event["type"] == "RUN_ERROR":
            raise RoomyError(event["code"], event["message"])
        return "cancelled" if event["outcome"]["type"] == "cancelled" else "completed"

    def stop(self) -> None:
        if not self.run_id:
            self._send()  # Interrupted while sending: the same key names the run, if there is one.
        self._api.call("POST", f"/runs/{self.run_id}/cancel", timeout=10)

    def saved_answer(self) -> dict[str, Any]:
        """Empty if the run was stopped before its first word."""
        path, last = f"{self._conversation}/messages", {"latest": True, "limit": 10}
        messages = persistently(lambda: self._api.call("GET", path, params=last))["items"]
        return next((each for each in messages if (each["role"], each["run_id"]) == ("assistant", self.run_id)), {})

    @property
    def _conversation(self) -> str:
        return f"{self._conversations}/{self.conversation_id}"

    def _send(self) -> None:
        path, headers = f"{self._conversation}/messages", {"Idempotency-Key": self._key}
        self.run_id = self._api.call("POST", path, json=self._body, headers=headers)["run_id"]
