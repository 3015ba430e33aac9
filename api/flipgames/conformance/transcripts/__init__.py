"""Reading and playing transcripts. docs/transcripts.md describes their format."""
