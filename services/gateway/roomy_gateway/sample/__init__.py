"""A short, model-written novel with its World, offered to an author who has none yet."""
