"""The published fact finders, one to a file, and the driver that iterates them."""

from collections.abc import Mapping

from graphtrust.facts.finders.average_log import AverageLog
from graphtrust.facts.finders.driver import Finder
from graphtrust.facts.finders.investment import Investment
from graphtrust.facts.finders.sums import Sums
from graphtrust.facts.finders.truthfinder import TruthFinder
from graphtrust.facts.finders.voting import Voting

FINDERS: Mapping[str, type[Finder]] = {
    "voting": Voting,
    "truthfinder": TruthFinder,
    "sums": Sums,
    "average-log": AverageLog,
    "investment": Investment,
}
