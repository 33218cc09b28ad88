"""The provider's side of the three wire formats."""

import json


def event(data, name=None, end="\n\n"):
    head = f"event: {name}\n" if name else ""
    return f"{head}data: {json.dumps(data, ensure_ascii=False)}{end}".encode()


def _text(content):
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


class Format:
    """One reply. Tokens are counted as four characters each."""

    finishes = {}  # noqa: RUF012

    def __init__(self, request, reply):
        self.model = request.body.get("model", "")
        self.text, self.finish = reply.text, self.finishes.get(reply.finish, reply.finish)
        self.read, self.written = len(request.prompt) // 4 + 1, len(reply.text) // 4 + 1

    def opening(self):
        return b""


class OpenAI(Format):
    @staticmethod
    def parse(body):
        wanted = body.get("response_format", {}).get("json_schema", {})
        messages = [(message["role"], _text(message["content"])) for message in body["messages"]]
        return {"messages": messages, "schema": wanted.get("schema"), "schema_name": wanted.get("name")}

    @staticmethod
    def error(status, message):
        kind = "server_error" if status >= 500 else "invalid_request_error"
        return {"error": {"message": message, "type": kind, "param": None, "code": None}}

    def _object(self, kind, choices, **more):
        return {"id": "chatcmpl-1", "object": kind, "created": 1, "model": self.model, "choices": choices, **more}

    def _chunk(self, delta, finish=None):
        return event(self._object("chat.completion.chunk", [{"index": 0, "delta": delta, "finish_reason": finish}]))

    def _usage(self):
        return {"prompt_tokens": self.read, "completion_tokens": self.written, "total_tokens": self.read + self.written}

    def opening(self):
        return self._chunk({"role": "assistant", "content": ""})

    def piece(self, text):
        return self._chunk({"content": text})

    def ending(self):
        usage = event(self._object("chat.completion.chunk", [], usage=self._usage()))
        return self._chunk({}, self.finish) + usage + b"data: [DONE]\n\n"

    def late_error(self):
        return event(self.error(503, "Overloaded"))

    def whole(self):
        choice = {"index": 0, "message": {"role": "assistant", "content": self.text}, "finish_reason": self.finish}
        return self._object("chat.completion", [choice], usage=self._usage())


class Anthropic(Format):
    finishes = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}  # noqa: RUF012

    @staticmethod
    def parse(body):
        system = [("system", _text(body["system"]))] if "system" in body else []
        messages = system + [(message["role"], _text(message["content"])) for message in body["messages"]]
        return {"messages": messages, "schema": body.get("output_config", {}).get("format", {}).get("schema")}

    @staticmethod
    def error(status, message):
        kinds = {400: "invalid_request", 401: "authentication", 404: "not_found", 429: "rate_limit", 529: "overloaded"}
        return {"type": "error", "error": {"type": f"{kinds.get(status, 'api')}_error", "message": message}}

    @staticmethod
    def _event(kind, **more):
        return event({"type": kind, **more}, kind)

    def opening(self):
        usage = {"input_tokens": self.read, "output_tokens": 1}
        return (
            self._event("message_start", message=self.whole() | {"content": [], "stop_reason": None, "usage": usage})
            + self._event("content_block_start", index=0, content_block={"type": "text", "text": ""})
            + self._event("ping")
        )

    def piece(self, text):
        return self._event("content_block_delta", index=0, delta={"type": "text_delta", "text": text})

    def ending(self):
        return (
            self._event("content_block_stop", index=0)
            + self._event("message_delta", delta={"stop_reason": self.finish}, usage={"output_tokens": self.written})
            + self._event("message_stop")
        )

    def late_error(self):
        return event(self.error(529, "Overloaded"), "error")

    def whole(self):
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": self.model,
            "content": [{"type": "text", "text": self.text}],
            "stop_reason": self.finish,
            "usage": {"input_tokens": self.read, "output_tokens": self.written},
        }


class Gemini(Format):
    finishes = {"stop": "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}  # noqa: RUF012

    @staticmethod
    def parse(body):
        system = [("system", _text(body["systemInstruction"]["parts"]))] if "systemInstruction" in body else []
        turns = [(turn["role"].replace("model", "assistant"), _text(turn["parts"])) for turn in body["contents"]]
        return {"messages": system + turns, "schema": body.get("generationConfig", {}).get("responseJsonSchema")}

    @staticmethod
    def error(status, message):
        kind = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}.get(status, "UNAVAILABLE")
        return {"error": {"code": status, "message": message, "status": kind}}

    def _object(self, text, **more):
        return {
            "candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, **more}],
            "usageMetadata": {"promptTokenCount": self.read, "candidatesTokenCount": self.written},
        }

    def piece(self, text):
        return event(self._object(text), end="\r\n\r\n")

    def ending(self):
        return event(self._object("", finishReason=self.finish), end="\r\n\r\n")

    def late_error(self):
        return json.dumps(self.error(503, "Overloaded"), indent=2).encode() + b"\n"

    def whole(self):
        return self._object(self.text, finishReason=self.finish)
