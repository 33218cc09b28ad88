"""A short novel with one slip in it, a scripted editor who finds it, and short ways to review it."""

import re

from tests.support.author import expect
from tests.support.provider.script import default_script
from tests.support.world import World

GREEN = "Anna looked up, and her eyes were green as bottle glass."
BROWN = "Anna had her mother’s brown eyes, and hated them."
LOSS = "That winter Anna lost the child she was carrying."
RECALLED = "Years later Anna still thought of the child she had lost."
SLOW = "Marco counted the crates, and then he counted the crates again."
CHAPTERS = [
    [f"The ferry was late. {GREEN} Marco waved from the quay.", f"Nobody came to the house. {LOSS}"],
    [f"The customs house was cold. {SLOW} Anna did not come."],
    [f"The trial opened in May. {BROWN} {RECALLED} Marco told the judge everything."],
]
ASSESSMENT = "You have written a patient book about grief.\n\nThe middle needs a reason to go on."


def section(request, tag):
    found = re.search(f"<{tag}>\n(.*?)\n</{tag}>", request.last, re.DOTALL)
    return found[1] if found else ""


def problem(quote, text="The counting stalls the scene.", severity="moderate", kind="pacing"):
    return {"quote": quote, "kind": kind, "text": text, "suggestion": "Let him find something.", "severity": severity}


def reading(passage, facts=(), problems=(), names=("Anna", "Marco")):
    return {
        "summary": f"It opens with “{passage[:40].strip()}” and goes on from there.",
        "tension": 1 + len(passage) % 5,
        "key_quote": " ".join(passage.split()[:4]),
        "characters": [{"name": name, "change": "Wants to be believed."} for name in names if name in passage],
        "facts": [{"about": about, "topic": "looks", "quote": quote} for about, quote in facts],
        "problems": list(problems),
    }


class Editor:
    """A provider's script. `problems` and `facts` are by the words that a passage must hold for it to report them."""

    def __init__(self):
        self.problems = {SLOW: [problem("he counted the crates again")]}
        self.facts = {quote: ("Anna", quote) for quote in (GREEN, BROWN, LOSS, RECALLED)}
        self.pairs = [(GREEN, BROWN, "Anna’s eyes are green, and later brown.")]
        self.shape = [{"chapters": [2], "text": "The middle only waits.", "suggestion": "Cut it.", "severity": "minor"}]
        self.assessment = ASSESSMENT

    def __call__(self, request):
        if method := getattr(self, str(request.schema_name), None):
            return method(request)
        return default_script(request) if request.schema else "She begins in silence and ends by speaking."

    def review_reading(self, request):
        passage = section(request, "passage")
        facts = [fact for words, fact in self.facts.items() if words in passage]
        return reading(passage, facts, [p for words, found in self.problems.items() if words in passage for p in found])

    def review_continuity(self, request):
        lines = section(request, "statements").splitlines()

        def number(words):
            return next((at for at, line in enumerate(lines, 1) if words in line), 0)

        claims = [(number(one), number(other), text) for one, other, text in self.pairs]
        return {
            "contradictions": [
                {"first": one, "second": other, "text": text, "verdict": "contradiction", "severity": "major"}
                for one, other, text in claims
                if one or other
            ]
        }

    def review_structure(self, _):
        return {"structure": "Three movements, each a year.", "pacing": "The second is slow.", "problems": self.shape}

    def review_assessment(self, _):
        return {"assessment": self.assessment, "strengths": ["The harbour is vivid."]}


def passages(provider):
    return [section(request, "passage") for request in provider.requests if request.schema_name == "review_reading"]


class Reviewed(World):
    async def start(self, path="/reviews"):
        return expect(await self.author.post(self.path + path), 202)["run_id"]

    async def latest(self):
        return await self.read(f"/reviews/{(await self.read('/reviews'))['items'][0]['id']}")

    async def review(self, path="/reviews", outcome="success"):
        events = await self.author.watch(await self.start(path))
        assert events.outcome == outcome, events[-1]
        return await self.latest()

    async def resume(self, review, outcome="success"):
        return await self.review(f"/reviews/{review['id']}/resume", outcome)


def quoted(review, *, dismissed=False):
    return [
        (finding["kind"], *(quotation["text"] for quotation in finding["quotations"]))
        for finding in review["findings"]
        if finding["dismissed"] == dismissed
    ]
