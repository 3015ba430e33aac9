import tempfile

import pytest


@pytest.fixture(autouse=True)
def _temporary_folder(tmp_path_factory, monkeypatch):
    """A failed check keeps its large bodies, so they go to a folder that pytest clears."""
    folder = str(tmp_path_factory.mktemp("bodies"))
    monkeypatch.setenv("TMPDIR", folder)
    monkeypatch.setattr(tempfile, "tempdir", folder)
