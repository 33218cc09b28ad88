import sqlalchemy as sa

from roomy_core.tables.manuscript import novels
from roomy_core.tables.schema import Id, Json, column, optional, parent, scoped_table, stamp

conversations = scoped_table(
    "conversations",
    "conversation",
    parent("novel_id", novels, "updated_at", "id"),
    column("title"),
    column("named_by_author", sa.Boolean, False),
    optional("as_of_chapter_id", Id),
    column("message_count", sa.Integer, 0),
    stamp(),
    stamp("updated_at"),
)

messages = scoped_table(
    "messages",
    "message",
    parent("conversation_id", conversations, "position"),
    column("position", sa.Integer),
    column("role"),  # user or assistant
    column("status", default="completed"),  # completed or stopped
    optional("path"),  # chat_direct or chat_synthesis
    # A question's latest run, or the run that wrote an answer.
    optional("run_id", Id),
    # A question's specialists, scene and selection.
    optional("options", Json),
    optional("provider"),
    optional("model"),
    optional("input_tokens", sa.Integer),
    optional("output_tokens", sa.Integer),
    stamp(),
    column("text"),
    optional("citations", Json),
    optional("reading", Json),
)

contributions = scoped_table(
    "contributions",
    "contribution",
    parent("message_id", messages),
    column("position", sa.Integer),
    column("specialist"),
    column("name"),
    column("task"),
    column("status"),  # completed or unavailable
    optional("provider"),
    optional("model"),
    optional("input_tokens", sa.Integer),
    optional("output_tokens", sa.Integer),
    column("text"),
    optional("checks", Json),
)

# A workspace's own specialists, and a row for each built-in one that it has switched off.
specialists = scoped_table(
    "specialists",
    "specialist",
    column("enabled", sa.Boolean, True),
    optional("name"),
    optional("field"),
    optional("brief"),
    root=True,
)
