import re
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest

from tests.cli.reference import reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_guide_works_from_raw_files_to_exported_answers(cli, graph, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    guide = (ROOT / "docs" / "guide.md").read_text(encoding="utf-8")

    for language, block in re.findall(r"```(console|python)\n(.*?)```", guide, re.DOTALL):
        if language == "python":
            exec(block, {})
        else:
            for line in block.splitlines():
                cli(*shlex.split(line)[1:])

    merged = pl.read_csv("merged.csv", try_parse_dates=True)
    assert merged.select("Colour", "Weight", "Released").dtypes == [pl.String, pl.Float64, pl.Date]
    assert merged.select("object", "Colour", "Colour_confidence").row(0) == (
        "Arc desk lamp",
        "Brass",
        1,
    )
    assert graph.dataset("products").providers()["provider"][-1] == "bargain-barn"
    tickets = pl.read_parquet("tickets.parquet").join(
        pl.read_csv("label-gold.csv"), left_on="object", right_on="task"
    )
    assert (tickets["value"] == tickets["truth"]).mean() >= 0.9
    assert set(pl.read_csv("suspects.csv")["user"][:3]) == {"Gus", "Otto", "Vik"}


def test_the_command_line_reference_is_current():
    assert (ROOT / "docs" / "cli.md").read_text(encoding="utf-8") == reference()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))

    assert [target for target in targets if not (page.parent / target).exists()] == []
