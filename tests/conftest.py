import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def research_data():
    """The folder of public research data sets, which the repository may not hold."""
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("GRAPHTRUST_DATA", default))
    if not folder.is_dir():
        pytest.skip("the research data sets are absent: set GRAPHTRUST_DATA to their folder")
    return folder
