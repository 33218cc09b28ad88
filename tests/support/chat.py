"""A small model-written novel, and scripts for the turns that tests need."""

import re

from tests.support.provider import Reply

NOVEL = """Capitolo 1

Vittoria era la figlia del guardiano del faro. Ogni sera saliva i centoventi gradini.

Capitolo 2

Il naufrago aveva una ferita al fianco e non parlava. Pioveva da tre giorni.
"""
FIVE = ["law", "medicine", "history", "science", "geography"]
LONG = " ".join(f"parola{number}" for number in range(120))


def direct(text):
    return {"specialists": [], "direct_answer": text}


def consulting(*ids, direct_answer=""):
    return {"specialists": [{"id": each, "task": f"task for {each}"} for each in ids], "direct_answer": direct_answer}


def specialist_of(request):
    found = re.search(r"Your task: task for ([\w-]+)", request.last)
    return found and found[1]


def panel(supervisor, specialist=lambda name: f"Opinion of {name}.", synthesis="The synthesis."):
    """A script for a whole turn. `specialist` gets the id, and may be async."""

    def script(request):
        if request.schema_name == "chat_supervisor":
            return supervisor
        return specialist(name) if (name := specialist_of(request)) else synthesis

    return script


def held_answer(gate, text=LONG, **options):
    """A direct answer that stops half-way until the gate opens."""
    return Reply(f'{{"specialists": [], "direct_answer": "{text}"}}', hold_at=len(text) // 2, gate=gate, **options)
