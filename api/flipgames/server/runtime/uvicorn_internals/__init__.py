"""All that reaches into uvicorn, for what uvicorn has no setting or hook.

The classes here extend classes that uvicorn does not document, so pyproject.toml holds it below
its next minor version. `tests/server/runtime` tests each behaviour, and shows whether that bound
can be raised.
"""
