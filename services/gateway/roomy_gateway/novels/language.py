"""A novel that is begun in Roomy takes its language from its first page, as an imported one does from its file."""

import sqlalchemy as sa

from roomy_core.db import Tx, select, update
from roomy_core.language import guess_language
from roomy_core.tables.manuscript import novels, scenes

# With fewer words a guess is unsafe. Past the first page only the author changes the language.
_FEWEST_WORDS, _FIRST_PAGE = 20, 200
_OPENINGS = (
    select(scenes, sa.func.substr(scenes.c.text, 1, 2000).label("text"))
    .where(scenes.c.novel_id == sa.bindparam("novel"))
    .order_by(scenes.c.words.desc())
    .limit(20)
)


async def follow_language(tx: Tx, novel_id: str, words_before: int, words: int) -> None:
    if words_before >= _FIRST_PAGE or words < _FEWEST_WORDS:
        return
    language = (await tx.get(novels, novel_id, novels.c.language)).language
    # Any other language is the author's own choice.
    if language in ("en", "it"):
        openings = " ".join(row.text for row in await tx.all(_OPENINGS, novel=novel_id))
        if (written := guess_language(openings, language)) != language:
            await tx.run(update(novels).filter_by(id=novel_id).values(language=written))
