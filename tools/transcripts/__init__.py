"""The program that writes schemas/transcripts. `make schemas` runs it.

The expected states, outcomes and effects come from oracles that share no code with the server.
"""
