"""Snapshots of the SQLite database in an S3-compatible store."""
