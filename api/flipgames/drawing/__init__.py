"""Turning a board's picture into SVG or into pixels."""
