"""Measuring bots against par on generated levels."""
