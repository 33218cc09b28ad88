import asyncio
import html
import logging
import re
from collections.abc import Mapping, Sequence
from itertools import islice

import httpx
import orjson
from httpx_aiohttp import AiohttpTransport

from roomy_core.jobs import Check, Source
from roomy_core.proxies import proxy_for
from roomy_core.text import clean
from roomy_worker.fact_checker.backends import MOST_RESULTS, SearchFailed, backend
from roomy_worker.settings import WorkerSettings

log = logging.getLogger(__name__)

_QUERY_WORDS, _QUERY_CHARACTERS = 12, 120
_SNIPPET_CHARACTERS = 600
_REPLY_BYTES = 2 << 20
_SECONDS = 8


class FactChecker:
    most = 3
    """Checks for one opinion."""

    def __init__(self, settings: WorkerSettings) -> None:
        self.name = settings.search
        self._backend = backend(settings)
        # httpx logs each URL, and the URL holds the query.
        logging.getLogger("httpx").setLevel(logging.WARNING)
        proxy = proxy_for(self._backend.url.replace("{language}", "en"))
        transport = AiohttpTransport(proxy=httpx.Proxy(proxy) if proxy else None)
        self._http = httpx.AsyncClient(transport=transport, headers=self._backend.headers, timeout=_SECONDS)

    async def check(self, wanted: Sequence[Mapping[str, str]]) -> list[Check]:
        asked = (each for each in wanted if each["query"].strip())
        return await asyncio.gather(*map(self._check_one, islice(asked, self.most)))

    async def close(self) -> None:
        await self._http.aclose()

    async def _check_one(self, wanted: Mapping[str, str]) -> Check:
        query = " ".join(wanted["query"].split()[:_QUERY_WORDS])[:_QUERY_CHARACTERS]
        # It becomes part of a host name.
        language = wanted["language"].lower() if re.fullmatch("[A-Za-z]{2}", wanted["language"]) else "en"
        check = Check(query=query, reason=wanted["reason"], status="failed", sources=[])
        try:
            async with asyncio.timeout(_SECONDS):
                check["sources"] = await self._search(query, language)
        except Exception as error:
            log.warning("a search through %s failed: %s", self.name, type(error).__name__)
        else:
            check["status"] = "found" if check["sources"] else "nothing_found"
        return check

    async def _search(self, query: str, language: str) -> list[Source]:
        url, body = self._backend.url.replace("{language}", language), b""
        async with self._http.stream("GET", url, params=self._backend.parameters(query, language)) as response:
            response.raise_for_status()
            async for piece in response.aiter_bytes():
                if len(body := body + piece) > _REPLY_BYTES:
                    raise SearchFailed
        sources = (
            Source(title=_plain(title), url=clean(address), snippet=_plain(snippet))
            for title, address, snippet in self._backend.results(orjson.loads(body))
            if address.startswith(("https://", "http://"))
        )
        return list(islice(sources, MOST_RESULTS))


def _plain(markup: str) -> str:
    text = html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", markup))
    return " ".join(clean(text).split())[:_SNIPPET_CHARACTERS]
