import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGED = {"graphtrust": "", "cypher": "graphtrust/", "loaders": "graphtrust/"}


def test_the_wheel_holds_every_file_of_the_product(tmp_path):
    source, caches = tmp_path / "source", shutil.ignore_patterns("__pycache__")
    for folder in PACKAGED:
        shutil.copytree(ROOT / folder, source / folder, ignore=caches)
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    expected = {
        prefix + file.relative_to(source).as_posix()
        for folder, prefix in PACKAGED.items()
        for file in (source / folder).rglob("*")
        if file.is_file()
    }

    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", tmp_path, source]
    subprocess.run(pip, check=True)

    [wheel] = tmp_path.glob("*.whl")
    assert expected - set(zipfile.ZipFile(wheel).namelist()) == set()
