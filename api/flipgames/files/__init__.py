"""Files on disk: those that users write, and those that ship with the package."""
