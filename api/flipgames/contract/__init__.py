"""The wire contract as Pydantic models. The published schemas are generated from these."""
