"""Why an attempt failed. A provider's own message may quote the prompt or the key, so it is read but never kept."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

_CAUSES = {
    "provider_unreachable": "{provider} cannot be reached. Check that it is running and that its address is right",
    "untrusted_certificate": "{provider} has a TLS certificate that is not trusted. SSL_CERT_FILE can name its issuer",
    "provider_timeout": "{provider} took too long to answer",
    "provider_error": "{provider} reported an error of its own",
    "stream_broken": "The reply from {provider} broke off before its end",
    "rate_limited": "{provider} is limiting requests. Try again in a moment",
    "quota_exhausted": "The account at {provider} is out of credit or past its spending limit",
    "bad_key": "{provider} did not accept the key",
    "unknown_model": '{provider} has no model "{model}" at that address, or this key may not use it',
    "request_rejected": "{provider} rejected the request. Its settings may not suit {model}",
    "context_overflow": "The text is too long for {model}. Try with less of it",
    "model_refused": "{model} declined to answer. Rewording the request may help",
    "cut_off": "{model} reached its length limit before it finished",
    "empty_reply": "{model} gave an empty reply",
    "unreadable_reply": "{model} did not reply in the form that was asked for",
    "broken_reply": "{model} began to answer, and then broke the form that was asked for",
}

# The first match wins. Bodies come before statuses, which providers use loosely, and errors inside a 200 have none.
_SIGNS = [
    (
        "context_overflow",
        (413,),
        "context_length_exceeded|exceed_context_size|maximum context length|prompt is too long"
        "|exceeds the maximum number of tokens|exceeds the available context|too large for model",
    ),
    ("model_refused", (), r'content_policy_violation|"refusal"|"content_filter"|flagged_input|requires moderation'),
    (
        "quota_exhausted",
        (402,),
        "insufficient_quota|credit_balance|credit balance|spend_limit|usage_limit_exceeded|billing_error"
        "|organization_on_hold|payment_required",
    ),
    ("bad_key", (401, 403), "api key not valid|authentication_error|invalid_api_key"),
    ("rate_limited", (429,), "rate_limit|resource_exhausted"),
    ("unknown_model", (404,), "model_not_found|invalid_model|not a valid model|model not exist"),
    ("unreadable_reply", (), "json_validate_failed"),
]


class Failure(Exception):
    def __init__(self, code: str, *, status: int | None = None, retry_after: float | None = None) -> None:
        super().__init__(code)
        self.code = code
        self.status = status
        self.retry_after = retry_after

    def explain(self, provider: str, model: str) -> str:
        cause = _CAUSES[self.code].format(provider=f'The provider "{provider}"', model=model)
        return f"{cause} (HTTP {self.status})." if self.status else f"{cause}."


def from_response(status: int, headers: Mapping[str, str], body: str) -> Failure:
    passing = status >= 500 or status in (408, 409, 498)
    code = _classify(status, body) or ("provider_error" if passing else "request_rejected")
    return Failure(code, status=status, retry_after=_retry_after(headers, body))


def from_body(event: Mapping[str, object]) -> Failure:
    """An error inside a 200."""
    error = event.get("error")
    status = error.get("code") or error.get("status_code") if isinstance(error, dict) else None
    return Failure(_classify(status, json.dumps(error or event)) or "provider_error")


def _classify(status: object, body: str) -> str | None:
    body = body.lower()
    by_words = (code for code, _, words in _SIGNS if re.search(words, body))
    by_status = (code for code, statuses, _ in _SIGNS if status in statuses)
    return next(by_words, None) or next(by_status, None)


def _retry_after(headers: Mapping[str, str], body: str) -> float | None:
    in_body = re.search(r'"retryDelay":\s*"([\d.]+)s"', body)
    seconds = 0.0
    with suppress(ValueError):
        if value := headers.get("retry-after-ms"):
            seconds = float(value) / 1000
        elif value := headers.get("retry-after") or (in_body[1] if in_body else None):
            seconds = float(value) if value[0].isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
    return min(seconds, 600) if seconds > 0 else None
