"""The Editorial Assistant: one operation on one version of a text."""
