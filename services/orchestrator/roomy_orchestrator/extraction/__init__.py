"""Proposing entities and facts from the manuscript or a conversation, and summarising chapters."""
