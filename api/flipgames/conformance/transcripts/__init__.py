"""Reading and playing transcripts. docs/testing/conformance.md describes their format."""
