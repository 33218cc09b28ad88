"""The text that the author is pointing at."""

from dataclasses import dataclass

from roomy_orchestrator.context.citations import locate
from roomy_orchestrator.context.inquiry import Inquiry
from roomy_orchestrator.context.manuscript import Chapter, Passage, Placed
from roomy_orchestrator.context.markup import Omitted, shortened
from roomy_orchestrator.context.references import named_chapters
from roomy_orchestrator.context.view import View


@dataclass(frozen=True)
class Focus:
    selection: str
    selected: Passage | None
    """Where the selection stands, if it is in the saved text."""
    scene: Placed | None
    chapters: list[Chapter]


async def find_focus(view: View, inquiry: Inquiry, room_for_selection: int, omitted: Omitted) -> Focus:
    selection, scene = (inquiry.selection or "").strip(), view.scene(inquiry.scene_id)
    out_of_view = bool(inquiry.scene_id) and scene is None
    selected = None
    if selection and not out_of_view:
        [selected] = await locate(view, [selection], [scene.scene.id] if scene else [])
    chapters, beyond = named_chapters(inquiry.question, view.chapters, scene.chapter if scene else None)
    if view.as_of_chapter_id:
        # A first reader is shown a selection only if it is found in what they have read.
        omitted["later_text"] = beyond + (out_of_view or bool(selection and not selected))
        selection = selection if selected else ""
    kept = shortened(selection, room_for_selection)
    omitted["selection"] = int(kept != selection)
    return Focus(kept, selected, scene, chapters)
