"""A headless server for Gravity Flip and Gap Flip.

The public modules are `agents`, `client`, `gym`, `inspect_tasks`, `models`, `puzzle`, `server`,
`sim` and `testing`, and in each of them only the names in `__all__`.
"""

__all__ = ["__version__"]
__version__ = "3.0.0"
