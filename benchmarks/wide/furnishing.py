"""A World, proposals and a review for a novel, made by the jobs that read the whole book."""

import asyncio
import re
from collections import Counter
from functools import partial
from itertools import chain, islice, permutations

from benchmarks.wide.clock import JOB
from tests.support.reviews import Editor, problem, section
from tests.support.world import reader, reading

NAME = re.compile(r"(?<=[a-z,] )[A-Z][^\W\dA-Z]{3,}")


def cast_list(text, size):
    """The novel's commonest capitalised words, and pairs of them when those run out."""
    words = [word for word, _ in Counter(NAME.findall(text)).most_common()]
    names = islice(chain(words, map(" ".join, permutations(words[-200:], 2))), size)
    return "name,age,notes\n" + "".join(f"{name},{at % 80},Number {at} of the cast\n" for at, name in enumerate(names))


class Script(Editor):
    """Eight names and relations in each passage that is extracted, and a problem in each that is reviewed."""

    def __call__(self, request):
        if text := section(request, "text"):
            return text.replace(" the ", " teh ", 3)
        return super().__call__(request)

    def world_passage(self, request):
        found = list({match[0]: match for match in NAME.finditer(request.last)}.values())[:8]
        quotes = [" ".join(request.last[each.start() : each.start() + 70].split()[:-1]) for each in found]
        related = [(each[0], quote, quote, found[0][0]) for each, quote in zip(found, quotes, strict=True)]
        return reading(*(each[0] for each in found), facts=related)

    world_conflicts = staticmethod(reader({}))

    def review_reading(self, request):
        found = super().review_reading(request)
        return found | {"problems": [problem(found["key_quote"])]}


async def furnish(clock, api, world, text, entities):
    await api.time("import_entities", "", JOB, file=("cast.csv", cast_list(text, entities).encode()))

    async def job(name):
        await api.call(name)
        while (status := (await world.read("/runs", limit=1))["items"][0]["status"]) in ("queued", "running"):
            await asyncio.sleep(0.2)
        assert status == "completed"

    for name in ("start_extraction", "start_review"):
        await clock.time(f"{name}, to its end", partial(job, name), 12 * JOB)
