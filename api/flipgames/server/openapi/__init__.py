"""The published contract, generated from the routes."""
