"""Writing the files in schemas/. `make schemas` runs this."""
