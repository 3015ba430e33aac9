# `make schemas` writes this file from ../aio. Do not edit it.
"""The client that blocks."""
