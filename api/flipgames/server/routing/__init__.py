"""What flipgames adds to FastAPI's routes: guards, bounds on bodies, and problem documents."""
