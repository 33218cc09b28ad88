from hypothesis import given, settings
from hypothesis import strategies as st

from roomy_gateway.chat import search
from roomy_gateway.chat.sieve import marks_of, may_hold, sieve_of
from tests.support.author import eventually
from tests.support.chat import NOVEL, direct

SOME = st.text("aBèÈß σΣς林’\n", max_size=12)


@settings(deadline=None)
@given(SOME, SOME, SOME, st.integers(1, 100))
def test_a_sieve_never_hides_a_phrase(before, phrase, after, size):
    assert may_hold(sieve_of(before + phrase + after, size), marks_of(phrase.swapcase()))


def test_a_sieve_rules_out_what_is_absent():
    sieve = sieve_of(NOVEL, 1000)
    assert not any(may_hold(sieve, marks_of(word)) for word in ("zafferano", "Geppetto", "faro del guardiano"))
    assert may_hold(sieve, marks_of("la figlia del guardiano del faro"))


async def test_sieves_change_no_result_even_when_out_of_date(author, novel, chat, provider, monkeypatch):
    async def found(phrase):
        return [each["id"] for each in (await author.read(f"/novels/{novel['id']}/conversations", q=phrase))["items"]]

    monkeypatch.setattr(search, "_FEW_MESSAGES", 0)
    monkeypatch.setattr(search, "_CONVERSATIONS_AT_ONCE", 1)
    other, empty = await author.new_chat(novel), await author.new_chat(novel, title="Zafferano")
    for each, said in ((chat, "PERCHÉ piove sull’isola."), (other, "Perché lo zafferano costa.")):
        provider.script = lambda _, said=said: direct(said)
        await each.ask("Dimmi.")
    for _ in ("scanned", "sieved"):
        assert await found("perché") == [other.id, chat.id]
        assert await found("ZAFFER") == [other.id, empty.id]
        assert await found("sull'isola") == [chat.id]
        assert await found("é") == [other.id, chat.id]
        await eventually(lambda: any(chat.id in sieves for sieves in search._novels.values()))
    await chat.ask("E poi?")
    assert await found("zafferano") == [chat.id, other.id, empty.id]
