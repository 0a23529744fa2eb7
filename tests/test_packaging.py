import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGED = {"graphtrust": "", "cypher": "graphtrust/", "loaders": "graphtrust/"}
NOBODY = 65534


@pytest.fixture
def source(tmp_path):
    """A copy of what is packaged, so that building leaves nothing in the checkout."""
    source, caches = tmp_path / "source", shutil.ignore_patterns("__pycache__")
    for folder in PACKAGED:
        shutil.copytree(ROOT / folder, source / folder, ignore=caches)
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    return source


def wheel_of(source):
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", source.parent]
    subprocess.run([*pip, source], check=True)
    [wheel] = source.parent.glob("*.whl")
    return wheel


def git_url_of(source):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "All"]):
        subprocess.run([*git, *command], cwd=source, check=True)
    return f"git+{source.as_uri()}"


def test_the_wheel_holds_every_file_of_the_product(source):
    expected = {
        prefix + file.relative_to(source).as_posix()
        for folder, prefix in PACKAGED.items()
        for file in (source / folder).rglob("*")
        if file.is_file()
    }

    assert expected - set(zipfile.ZipFile(wheel_of(source)).namelist()) == set()


@pytest.mark.slow
@pytest.mark.parametrize("package_of", [wheel_of, git_url_of])
def test_an_ordinary_user_runs_the_demo_in_an_empty_home(source, package_of):
    """Under root, that user is `nobody`, who can use neither root's Python nor its folders."""
    is_root = os.geteuid() == 0
    python = shutil.which("python3", path=os.defpath) if is_root else sys.executable
    ids = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if is_root else {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        scripts, home = Path(folder, "venv", "bin"), Path(folder, "Zoë's home")
        subprocess.run([python, "-m", "venv", scripts.parent], check=True)
        subprocess.run([scripts / "pip", "install", "--quiet", package_of(source)], check=True)
        home.mkdir()
        os.chown(home, ids.get("user", -1), ids.get("group", -1))
        own = ("GRAPHTRUST_HOME", "GRAPHTRUST_CACHE", "XDG_", "PYTHON", "NUMBA_", "MPL")
        environment = {key: text for key, text in os.environ.items() if not key.startswith(own)}

        def graphtrust(*arguments):
            ending = subprocess.run(
                [scripts / "graphtrust", *arguments],
                cwd=home,
                env=environment | {"HOME": str(home)},
                capture_output=True,
                text=True,
                **ids,
            )
            assert ending.returncode == 0, ending.stderr
            return ending.stderr

        try:
            said = graphtrust("demo")
            graphtrust("report", "demo", "--to", "report.html")
        finally:
            graphtrust("db", "stop")

        assert "Downloading Neo4j" in said
        assert "A majority is overturned" in said
        assert "Quick Facts" in (home / "report.html").read_text(encoding="utf-8")
