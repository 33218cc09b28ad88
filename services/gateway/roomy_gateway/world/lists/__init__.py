"""Reading a list of entities from CSV or JSON."""
