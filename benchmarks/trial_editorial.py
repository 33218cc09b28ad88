"""Runs each editorial operation on a short passage of the sample novel, and prints what the model gave.

python -m benchmarks.trial_editorial URL TOKEN [--language it] [--only proofread shorten]

It adds a copy of the sample novel to the token's workspace, and deletes it at the end.
"""

import argparse
import asyncio
import re
import sys
import time
from typing import Any

import httpx

from roomy_core.prose import plain_text

OPERATIONS = ["proofread", "shorten", "rewrite", "new_version", "summarise", "analyse", "analyse_chapter", "draft"]
BRIEFS = {
    "en": "The morning after the last chapter. Two of the characters meet and avoid the one thing that matters.",
    "it": "La mattina dopo l’ultimo capitolo. Due personaggi si incontrano ed evitano l’unica cosa che conta.",
}
PASSAGE_WORDS = 120


async def call(client: httpx.AsyncClient, method: str, path: str, **body: object) -> Any:
    response = await client.request(method, path, json=body or None)
    return response.raise_for_status().json() if response.content else None


def passage_of(paragraphs: list[Any]) -> list[Any]:
    """The opening paragraphs, with two letters swapped in two words for the proofreader to find."""
    count = next((n for n in range(len(paragraphs)) if len(plain_text(paragraphs[:n]).split()) >= PASSAGE_WORDS), None)
    span = max((span for paragraph in paragraphs[:count] for span in paragraph["spans"]), key=lambda s: len(s["text"]))
    span["text"] = re.sub(r"\b([a-z]{3})([aeiou])([lnrst])([a-z]{2,})", r"\1\3\2\4", span["text"], count=2)
    return paragraphs[:count]


def shown(result: Any) -> str:
    opinions = [f"\n[{each['specialist']}, {each['status']}] {each['text']}" for each in result["contributions"]]
    marked = (
        plain_text(each["old"])
        if each["new"] is None
        else f"[-{plain_text(each['old'])}-]{{+{plain_text(each['new'])}+}}"
        for part in result["parts"]
        for each in part["segments"]
    )
    return "".join([result["text"], *marked, *opinions]).replace("[--]", "").replace("{++}", "")


async def try_out(client: httpx.AsyncClient, base: str, name: str, request: dict[str, Any]) -> bool:
    started = time.monotonic()
    run_id = (await call(client, "POST", f"{base}/editorial/runs", **request))["run_id"]
    while (run := await call(client, "GET", f"/runs/{run_id}"))["status"] in ("queued", "running"):
        await asyncio.sleep(0.5)
    calls = ", ".join(f"{each['name']} {each['model']} {each['status']}" for each in run["calls"])
    print(f"\n== {name}: {run['status']} in {time.monotonic() - started:.0f} s ({calls})")
    if run["status"] != "completed":
        print({key: value for key, value in run.items() if key.startswith("error")}, flush=True)
        return False
    result = await call(client, "GET", f"{base}/editorial/results/{run['result']['result_id']}")
    print(f"{result['changes']} changes, notices: {result['notices']}\n\n{shown(result)}", flush=True)
    return True


async def main(url: str, token: str, language: str, only: list[str]) -> bool:
    headers = {"Authorization": f"Bearer {token}"}
    async with httpx.AsyncClient(base_url=f"{url.rstrip('/')}/api/v1", headers=headers, timeout=60) as client:
        novel = await call(client, "POST", "/novels/sample", language=language)
        base = f"/novels/{novel['id']}"
        try:
            first = next(chapter for chapter in novel["chapters"] if chapter["number"])["scenes"][0]
            passage = passage_of((await call(client, "GET", f"{base}/scenes/{first['id']}"))["paragraphs"])
            # In a chapter of its own, so that the chapter's analysis is short too.
            added = await call(client, "POST", f"{base}/chapters", position=0)
            scene = await call(client, "GET", f"{base}/scenes/{added['scene_id']}")
            path = f"{base}/scenes/{scene['id']}/text"
            await call(client, "PUT", path, base_version_id=scene["version_id"], paragraphs=passage)
            print(plain_text(passage), flush=True)
            special: dict[str, dict[str, Any]] = {
                "analyse_chapter": {"operation": "analyse", "chapter_id": scene["chapter_id"]},
                "draft": {"operation": "draft", "instruction": BRIEFS[language], "words": 200},
            }
            requests = {name: special.get(name, {"operation": name, "scene_id": scene["id"]}) for name in only}
            outcomes = [await try_out(client, base, name, request) for name, request in requests.items()]
            return all(outcomes)
        finally:
            await call(client, "DELETE", base)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("url")
    parser.add_argument("token")
    parser.add_argument("--language", choices=list(BRIEFS), default="en")
    parser.add_argument("--only", nargs="+", choices=OPERATIONS, default=OPERATIONS)
    sys.exit(not asyncio.run(main(**vars(parser.parse_args()))))
