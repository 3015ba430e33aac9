"""The code that relies on uvicorn's private parts, where uvicorn offers no setting or hook.

The classes here extend classes that uvicorn does not document, so pyproject.toml holds it below
its next minor version. `tests/server/runtime` tests each behaviour, and shows whether that bound
can be raised.
"""
