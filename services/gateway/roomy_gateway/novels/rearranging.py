"""What the routes that change a novel's structure share."""

from fastapi import Response

from roomy_core.errors import Invalid
from roomy_gateway.novels.layout import Layout, Place
from roomy_gateway.novels.queries import read_novel
from roomy_gateway.shapes import direct_reply


async def rearranged(layout: Layout, scene_id: str | None = None, status: int = 200) -> Response:
    """Saves the layout, and replies with a `shapes.Rearranged`."""
    flagged = await layout.save()
    novel = await read_novel(layout.tx, layout.novel_id)
    return direct_reply(novel | {"scene_id": scene_id, "flagged_fact_ids": flagged}, status)


def split_before(layout: Layout, chapter: Place, scene_id: str, title: str) -> None:
    if scene_id not in chapter.scenes[1:]:
        raise Invalid("nothing_to_split", "Choose one of this chapter's scenes other than the first.")
    second = layout.new_chapter(layout.chapters.index(chapter) + 1, title, chapter.kind, chapter.part)
    at = chapter.scenes.index(scene_id)
    chapter.scenes, second.scenes = chapter.scenes[:at], chapter.scenes[at:]
