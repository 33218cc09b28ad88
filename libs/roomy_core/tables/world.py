import sqlalchemy as sa

from roomy_core.tables.manuscript import novels
from roomy_core.tables.schema import Id, Json, column, optional, parent, scoped_table, stamp

entities = scoped_table(
    "entities",
    "entity",
    parent("novel_id", novels),
    column("kind"),  # character, place, object, group or plot
    column("name"),
    column("aliases", Json, list),
    # {name or alias: chapter id}, where the author has tied it to a chapter.
    column("known_from", Json, dict),
    column("status", default="canon"),  # canon, pending or rejected
    stamp(),
)

facts = scoped_table(
    "facts",
    "fact",
    parent("novel_id", novels),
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
    stamp(),
)
