import sqlalchemy as sa

from roomy_core.tables.chat import conversations
from roomy_core.tables.manuscript import chapters, novels, scenes
from roomy_core.tables.schema import Id, Json, column, optional, parent, scoped_table, stamp

entities = scoped_table(
    "entities",
    "entity",
    parent("novel_id", novels, "search_key", "id"),
    column("kind"),  # character, place, object, group or plot
    column("name"),
    column("aliases", Json, list),
    # {name or alias: chapter id}, where the author has tied it to a chapter.
    column("known_from", Json, dict),
    column("status", default="canon"),  # canon, pending or rejected
    optional("importance"),  # major, intermediate or minor
    column("origin", default="author"),  # author, import, manuscript or conversation
    # Names that the author has since changed or merged away. Extraction still knows them, so it does not propose
    # the entity again.
    column("former_names", Json, list),
    # The name and aliases without case or accents, for sorting and searching. See `roomy_core.world.search_key`.
    column("search_key", Id, ""),
    stamp(),
)

facts = scoped_table(
    "facts",
    "fact",
    parent("novel_id", novels, "status", "id"),
    parent("entity_id", entities),
    column("text"),
    column("status", default="canon"),  # canon, pending, unsupported or rejected
    # A relation is a fact that names a second entity.
    parent("related_entity_id", entities, nullable=True),
    optional("quote"),
    optional("scene_id", Id),
    column("evidence_lost", sa.Boolean, False),
    optional("from_chapter_id", Id),
    optional("supersedes_id", Id),
    column("pinned", sa.Boolean, False),
    column("planned", sa.Boolean, False),
    column("origin", default="author"),  # as for entities
    # `from_chapter_id` is where the quotation stands, not the author's choice, so it moves with the quotation.
    column("follows_evidence", sa.Boolean, False),
    # The canon fact that a model thought this proposal contradicts.
    optional("conflicts_with_id", Id),
    # A proposal's text as it was made, which lets a rerun recognise it after the author's edits.
    optional("proposed_text"),
    stamp(),
    sa.Index(None, "workspace_id", "scene_id"),
)

# What extraction last read of a scene. The row's id is the scene's.
scene_readings = scoped_table(
    "scene_readings",
    "scene_reading",
    parent("novel_id", novels),
    parent("scene_id", scenes),
    # The scene's revision when all of it had been read, or 0.
    column("revision", sa.Integer),
    # [digest, summary] for each passage read, in order.
    column("passages", Json),
)

# How many of a conversation's messages extraction has read. The row's id is the conversation's.
conversation_readings = scoped_table(
    "conversation_readings",
    "conversation_reading",
    parent("conversation_id", conversations),
    column("last_position", sa.Integer),
)

# Where a chapter's stored summary came from. The row's id is the chapter's.
summary_sources = scoped_table(
    "summary_sources",
    "summary_source",
    parent("novel_id", novels),
    parent("chapter_id", chapters),
    column("by_author", sa.Boolean, False),
    # Of the chapter's scenes and their revisions, when the summary was written.
    column("digest"),
)
