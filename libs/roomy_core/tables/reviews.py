import sqlalchemy as sa

from roomy_core.tables.manuscript import novels
from roomy_core.tables.schema import Id, Json, column, optional, parent, scoped_table, stamp

# A review outlives its runs, each of which names it in `input`. The JSON shapes are in `roomy_core.reviews`.
reviews = scoped_table(
    "reviews",
    "review",
    parent("novel_id", novels, "id"),
    column("title"),
    column("language", default="en"),
    # The novel's revision and length in the snapshot.
    column("revision", sa.Integer),
    column("words", sa.Integer),
    optional("outcome"),  # completed or incomplete, once there is a report
    stamp(),
    optional("report", Json),
    # This, the scenes and the readings are dropped when the review is complete.
    optional("snapshot", Json),
)

# The snapshot's text. `chapter` is an index into the snapshot's chapters.
review_scenes = scoped_table(
    "review_scenes",
    "review_scene",
    parent("review_id", reviews, "chapter", "position"),
    column("chapter", sa.Integer),
    column("position", sa.Integer),
    column("scene_id", Id),
    column("text"),
)

# A model's reply, not yet checked, on the stretch of a chapter between two offsets.
review_readings = scoped_table(
    "review_readings",
    "review_reading",
    parent("review_id", reviews, "chapter", "start"),
    column("chapter", sa.Integer),
    column("start", sa.Integer),
    column("stop", sa.Integer),
    column("reply"),
)

review_findings = scoped_table(
    "review_findings",
    "finding",
    parent("review_id", reviews, "rank"),
    column("rank", sa.Integer),
    column("kind", default="plot"),
    column("severity", default="minor"),
    column("text"),
    column("suggestion", default=""),
    # The World's fact that the text departs from.
    optional("canon"),
    column("quotations", Json),
)

# What the author has called deliberate. It belongs to the novel, so it binds later reviews and outlives this one.
review_dismissals = scoped_table(
    "review_dismissals",
    "dismissal",
    parent("novel_id", novels),
    column("kind", default="plot"),
    column("quotations", Json),
    stamp(),
)
