"""Journals in Redis or Valkey."""
