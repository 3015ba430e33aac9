"""The client for asyncio. `make schemas` writes the package `sync` from this one."""
