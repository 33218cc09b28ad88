"""One reader per format. Each gives a flat list of blocks and decides nothing about chapters."""
