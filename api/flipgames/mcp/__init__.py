"""The games as tools for the Model Context Protocol. This needs the mcp extra."""
