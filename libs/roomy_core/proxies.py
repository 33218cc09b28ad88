"""The environment's proxy, which httpx ignores once it is given a transport."""

import urllib.request
from functools import lru_cache

import httpx

LOOPBACK = ("localhost", "127.0.0.1", "::1")


@lru_cache(maxsize=256)
def proxy_for(url: str) -> str | None:
    """By HTTPS_PROXY, HTTP_PROXY and NO_PROXY. No proxy could reach this machine's own servers."""
    target = httpx.URL(url)
    if target.host in LOOPBACK or urllib.request.proxy_bypass(target.host):
        return None
    proxy = urllib.request.getproxies().get(target.scheme)
    # curl and httpx take a bare `host:port` too.
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy
