"""The Senior Editor: reading a snapshot chapter by chapter, comparing across chapters, and writing the report."""
