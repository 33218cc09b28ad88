"""The search for parts, chapters and scenes in a list of blocks, the same for every format."""
