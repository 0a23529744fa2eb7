import pytest

from graphtrust.readers import read


@pytest.fixture
def file(tmp_path):
    """Write text or bytes to a file, and return its path."""

    def write(content, name="claims.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def load(file):
    """Read sources, gold and known answers through both phases. A string is a file's content."""

    def run(*sources, types=None, settled=(), **options):
        def source(given, name):
            return file(given, name) if isinstance(given, str | bytes) else given

        for name in {"gold", "known"} & set(options):
            options[name] = source(options[name], f"{name}.csv")
        paths = [source(each, f"claims{at or ''}.csv") for at, each in enumerate(sources)]
        return read(paths, **options).typed(types or {}, settled)

    return run


@pytest.fixture
def claims(load):
    """Return the claims of sources as (provider, object, attribute, value)."""
    return lambda *sources, **options: load(*sources, **options).claims[:, :4].rows()
