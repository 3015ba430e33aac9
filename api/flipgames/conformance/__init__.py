"""Holding any server to the contract's transcripts."""
