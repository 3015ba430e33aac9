"""Journals in an SQLite file."""
