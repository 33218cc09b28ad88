import re

from playwright.async_api import expect

from tests.support.author import eventually
from tests.support.browser import screenshots
from tests.support.world import BOOK, World, reader, reading


async def test_an_author_imports_a_list_and_writes_a_history(page, author):
    world = await World.of(author, BOOK)
    await page.goto(f"{world.path}/world")
    await expect(page.get_by_text("Nothing here yet")).to_be_visible()
    await page.get_by_role("button", name="Import a list").click()
    cast = "Nome;Tipo;Note\nAnna Rossi;personaggio;Single\nJames;personaggio;<b>Bold</b>\nLodrone;luogo;È un paese\n"
    file = {"name": "cast.csv", "mimeType": "text/csv", "buffer": cast.encode("cp1252")}
    await page.locator("input[type=file]").set_input_files(file)
    await expect(page.get_by_text("Added 3 entries and 3 facts.")).to_be_visible()
    await page.keyboard.press("Escape")

    await page.get_by_role("region", name="Cast").get_by_role("link", name="Anna Rossi").click()
    await page.get_by_role("region", name="Profile").get_by_role("button", name="More").click()
    await page.get_by_role("menuitem", name="It changes later").click()
    dialog = page.get_by_role("dialog")
    await dialog.get_by_label("Fact", exact=True).fill("Married to James")
    await dialog.get_by_label("Evidence").fill("Anna wed James")
    await dialog.get_by_role("searchbox").fill("jam")
    await dialog.get_by_role("button", name="James").click()
    await dialog.get_by_role("button", name="Save").click()
    await expect(dialog.get_by_role("alert")).to_contain_text("not in the manuscript")
    await screenshots(page, "world-fact")
    await dialog.get_by_label("Evidence").fill("anna married james")
    await dialog.get_by_role("button", name="Save").click()
    await expect(page.get_by_role("region", name="Profile")).to_contain_text("From Chapter 3")
    await expect(page.get_by_role("region", name="Earlier in the story")).to_contain_text("Singleuntil Chapter 3")
    await screenshots(page, "world-entry")

    await page.get_by_role("tab", name="Overview").click()
    await expect(page.get_by_role("img", name="Anna Rossi: Named in 3 chapters")).to_be_visible()
    await page.locator(".world-web").get_by_role("link", name="James").click()
    await expect(page.get_by_text("<b>Bold</b>")).to_be_visible()
    await page.get_by_role("button", name="Anna married James").click()
    await expect(page).to_have_url(re.compile(rf"manuscript/{world.scenes[3]}"))


async def test_an_author_reconciles_what_extraction_proposes(page, author, provider):
    world = await World.of(author, BOOK)
    anna = await world.add("Anna Rossi", "Has grey eyes")
    facts = [("Anna", "Has green eyes", "had green eyes"), ("Anna", "Is afraid of horses", "she feared horses")]
    brother = ("Marco Rossi", "Anna’s brother", "He was Anna’s brother", "Anna")
    readings = {
        "green eyes": reading(("Lodrone", "place"), facts=facts),
        "at dusk": reading(facts=[brother]),
        "entrò": reading("Rossi"),
    }
    provider.script = reader(readings, conflicts=[(1, 1)])
    await page.goto(f"{world.path}/world")
    await page.get_by_role("button", name="Read the manuscript").click()
    await expect(page.get_by_role("dialog")).to_contain_text("4 new or changed scenes")
    await page.get_by_role("button", name="Start").click()
    await expect(page.get_by_text("Proposed 3 entries and 3 facts.")).to_be_visible()
    await page.get_by_role("tab", name="Proposals").click()
    await expect(page.get_by_text("Contradicts the canon")).to_be_visible()
    await screenshots(page, "world-proposals")

    await page.get_by_role("button", name="Replace it").click()
    await expect(page.get_by_text("Contradicts the canon")).to_be_hidden()
    await page.get_by_role("listitem").filter(has_text="horses").get_by_role("button", name="Reject").click()
    await page.get_by_role("region", name="Rossi", exact=True).get_by_role("button", name="Marco Rossi").click()
    await page.get_by_role("dialog").get_by_role("button", name="Merge").click()
    await expect(page.locator(".world-proposal")).to_have_count(2)
    await page.get_by_label("Select all shown").click()
    await page.get_by_role("toolbar").get_by_role("button", name="Approve").click()
    await expect(page.get_by_text("Nothing waits for your decision")).to_be_visible()
    assert await world.names(status="canon") == ["Anna Rossi", "Lodrone", "Marco Rossi"]
    assert [(fact["status"], fact["superseded"]) for fact in await world.facts(anna)] == [
        ("canon", True),
        ("rejected", False),
        ("canon", False),
    ]

    await page.get_by_role("tab", name="Summaries").click()
    await page.get_by_role("listitem").filter(has_text="in brief").get_by_role("button", name="Edit").click()
    await page.get_by_role("dialog").get_by_role("textbox").fill("Anna keeps the ferry.")
    await page.get_by_role("button", name="Save").click()
    await expect(page.get_by_role("listitem").filter(has_text="Yours")).to_contain_text("Anna keeps the ferry.")
    await screenshots(page, "world-summaries")


async def later_facts(world, entity):
    return (await world.facts(entity))[1:]


async def test_a_sentence_of_an_answer_is_proposed_from_the_chat(page, author, provider):
    world = await World.of(author, BOOK)
    marco = await world.add("Marco Rossi")
    answer = "It is a quiet book. **Marco** envies Mr. James [1.2], and hides it."
    provider.script = lambda _: {"specialists": [], "direct_answer": answer}
    chat = await author.new_chat(world.novel)
    await chat.ask("What is the mood?")
    await page.goto(f"{world.path}/chat/{chat.id}")
    await page.get_by_role("button", name="Propose to the World").click()
    await page.get_by_role("button", name="Marco envies").click()
    await expect(page.get_by_text("Proposed for Marco Rossi")).to_be_visible()
    await screenshots(page, "world-propose")
    [fact] = await world.facts(marco)
    assert (fact["text"], fact["status"]) == ("Marco envies Mr. James, and hides it.", "pending")

    await page.keyboard.press("Escape")
    provider.script = lambda _: reading(facts=[("Marco", "Is secretive", "")], summary=None)
    await page.get_by_role("button", name="Find facts in this conversation").click()
    await page.get_by_role("button", name="Start").click()
    await expect(page.get_by_text("Reading the conversation.")).to_be_visible()
    assert (await eventually(lambda: later_facts(world, marco)))[0]["status"] == "unsupported"


async def test_a_faulty_list_is_explained_in_italian(new_page, author):
    page = await new_page(author, locale="it-IT")
    await page.goto(f"{(await World.of(author, BOOK)).path}/world")
    await page.get_by_role("button", name="Importa un elenco").click()
    for name, content, told in (
        ("cast.csv", "Nome;Note\nAnna;sola\n;chi?\n", "La riga 3 non ha un nome"),
        ("cast.csv", "Nome;Note\nAnna;sola;troppo\n", "La riga 2 ha più celle"),
        ("cast.json", f'[{{"name": "Anna"}}, {{"name": "{"a" * 999}"}}]', "La voce 2 ha un nome"),
        ("cast.json", '[\n{"name": }]', "controlla la riga 2"),
    ):
        file = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
        await page.locator("input[type=file]").set_input_files(file)
        await expect(page.get_by_role("alert")).to_contain_text(told)
