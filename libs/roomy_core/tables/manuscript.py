import sqlalchemy as sa

from roomy_core.tables.schema import Id, Json, column, optional, parent, scoped_table, stamp

novels = scoped_table(
    "novels",
    "novel",
    column("title"),
    column("synopsis", default=""),
    column("style_notes", default=""),
    column("language", default="en"),
    # Caches are keyed by these two. The first rises with any change to this row's text, a chapter or a scene,
    # the second with any change to the World.
    column("revision", sa.Integer, 1),
    column("world_revision", sa.Integer, 1),
    stamp(),
    stamp("updated_at"),
    root=True,
)

chapters = scoped_table(
    "chapters",
    "chapter",
    parent("novel_id", novels, "position"),
    column("position", sa.Integer),
    column("kind", default="chapter"),  # chapter, prologue, epilogue or matter
    column("title", default=""),
    optional("part"),
    optional("summary"),
)

scenes = scoped_table(
    "scenes",
    "scene",
    parent("novel_id", novels),
    parent("chapter_id", chapters, "position"),
    column("position", sa.Integer),
    column("title", default=""),
    # The official version. Its counts and plain text (paragraphs joined by a blank line) are repeated here.
    column("version_id", Id),
    column("words", sa.Integer),
    column("characters", sa.Integer),
    # The novel's revision when this text last changed.
    column("revision", sa.Integer, 1),
    column("text"),
)

scene_versions = scoped_table(
    "scene_versions",
    "version",
    parent("scene_id", scenes, "id"),
    # import, edit, draft, proposal, restore, split, merge, absorbed (from a merged scene) or conflict
    column("origin"),
    column("words", sa.Integer, 0),
    # Something refers to this version, so thinning the history spares it.
    column("kept", sa.Boolean, False),
    stamp(),
    column("paragraphs", Json),  # as in roomy_core.prose
)

# The last text of each scene that was deleted, or that a new draft left out. It is no part of the manuscript.
cuts = scoped_table(
    "cuts",
    "cut",
    parent("novel_id", novels, "id"),
    column("chapter_id", Id),
    column("chapter_title"),
    column("title"),
    column("words", sa.Integer),
    column("opening"),
    stamp(),
    column("paragraphs", Json),
)
