"""How a declared operation becomes a route."""
