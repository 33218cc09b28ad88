"""Choosing and consulting specialists, for Chat and for the analysis of a chapter."""
