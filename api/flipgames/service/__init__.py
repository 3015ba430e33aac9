"""Sessions, and the work done for them. It knows nothing of HTTP."""
