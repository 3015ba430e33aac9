"""Holding any server to the contract."""
