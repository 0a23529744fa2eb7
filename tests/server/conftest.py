import pytest

from graphtrust.server.local import LocalServer


@pytest.fixture
def fresh_server(tmp_path, monkeypatch):
    """A server of its own, in an empty home, not yet started."""
    monkeypatch.setenv("GRAPHTRUST_HOME", str(tmp_path / "a home"))
    server = LocalServer()
    yield server
    server.stop()
