"""Results of the Editorial Assistant. They outlive the text that they were made from, until the author deletes them."""

import sqlalchemy as sa

from roomy_core.tables.manuscript import novels
from roomy_core.tables.schema import Id, Json, column, optional, parent, scoped_table, stamp

editorial_results = scoped_table(
    "editorial_results",
    "result",
    parent("novel_id", novels, "id"),
    # analyse, proofread, shorten, rewrite, summarise, new_version, draft or chat_answer
    column("operation"),
    column("target"),  # selection, scene or chapter
    # A report is `completed`, a proposal `proposed`, `accepted` or `rejected`, and either may be `stopped`.
    column("status"),
    # For a draft, the chapter that it follows.
    optional("chapter_id", Id),
    optional("run_id", Id),
    column("title", default=""),
    column("opening", default=""),
    column("changes", sa.Integer, 0),
    column("words_before", sa.Integer, 0),
    column("words_after", sa.Integer, 0),
    stamp(),
    column("instruction", default=""),
    # The numbers of the changes that were made official.
    column("applied", Json, list),
    column("notices", Json, list),
    column("text", default=""),
    column("citations", Json, list),
    column("contributions", Json, list),
)

# One scene's share of a result, and the version that it was made from. A draft's scenes have neither yet.
editorial_parts = scoped_table(
    "editorial_parts",
    "part",
    parent("result_id", editorial_results, "position"),
    column("position", sa.Integer),
    optional("scene_id", Id),
    optional("version_id", Id),
    column("segments", Json, list),  # as in roomy_core.editorial.diff
    sa.Index(None, "workspace_id", "scene_id"),
)
