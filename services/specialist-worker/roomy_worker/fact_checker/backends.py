"""How each search service is asked, and where its reply keeps the results."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from roomy_worker.settings import WorkerSettings

MOST_RESULTS = 4


@dataclass(frozen=True)
class Backend:
    url: str
    """`{language}` in it is replaced."""
    parameters: Callable[[str, str], dict[str, str | int]]
    results: Callable[[Any], Iterator[tuple[str, str, str]]]
    """Title, address and snippet of each. Raises if the reply means that the search failed."""
    headers: dict[str, str]


class SearchFailed(Exception):
    pass


def backend(settings: WorkerSettings) -> Backend:
    headers = {"User-Agent": f"Roomy/1 ({settings.search_contact or 'self-hosted'})", "Accept": "application/json"}
    url = settings.search_url
    if settings.search == "searxng":
        return Backend(
            f"{(url or '').rstrip('/').removesuffix('/search')}/search", _ask_searxng, _read_searxng, headers
        )
    if settings.search == "wikipedia":
        return Backend(url or "https://{language}.wikipedia.org/w/api.php", _ask_wikipedia, _read_wikipedia, headers)
    headers["X-Subscription-Token"] = settings.search_key.get_secret_value() if settings.search_key else ""
    return Backend(url or "https://api.search.brave.com/res/v1/web/search", _ask_brave, _read_brave, headers)


def _ask_searxng(query: str, language: str) -> dict[str, str | int]:
    # A word that starts with one of these would pick an engine, a language or a redirect.
    return {"q": " ".join(word.lstrip("!:<") for word in query.split()), "format": "json", "language": language}


def _read_searxng(reply: Any) -> Iterator[tuple[str, str, str]]:
    if not reply["results"] and reply.get("unresponsive_engines"):
        raise SearchFailed
    return ((each.get("title") or "", each["url"], each.get("content") or "") for each in reply["results"])


def _ask_wikipedia(query: str, _: str) -> dict[str, str | int]:
    search = {"action": "query", "generator": "search", "gsrsearch": query}
    introductions = {"prop": "extracts|info", "exintro": "1", "explaintext": "1", "inprop": "url"}
    return {**search, **introductions, "gsrlimit": MOST_RESULTS, "format": "json", "formatversion": 2}


def _read_wikipedia(reply: Any) -> Iterator[tuple[str, str, str]]:
    if "error" in reply:
        raise SearchFailed
    pages = sorted(reply.get("query", {}).get("pages", ()), key=lambda page: page.get("index", 0))
    return ((page["title"], page["fullurl"], page.get("extract") or "") for page in pages)


def _ask_brave(query: str, language: str) -> dict[str, str | int]:
    return {"q": query, "count": MOST_RESULTS, "search_lang": language, "text_decorations": "false"}


def _read_brave(reply: Any) -> Iterator[tuple[str, str, str]]:
    results = (reply.get("web") or {}).get("results", ())
    return ((each["title"], each["url"], each.get("description") or "") for each in results)
