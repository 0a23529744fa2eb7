"""A method's tunable constants. Light enough for `--help` to import."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from graphtrust.errors import UsageError


@dataclass(frozen=True)
class Constant:
    """One number that `--set` can change. An `int` default admits whole numbers only."""

    default: float
    meaning: str
    low: float = 0
    high: float = math.inf

    def check(self, name: str, given: float | str) -> float:
        whole = isinstance(self.default, int)
        try:
            value = float(given)
        except ValueError:
            value = math.nan
        in_range = math.isfinite(value) and self.low <= value <= self.high
        if not in_range or (whole and not value.is_integer()):
            kind = "a whole number" if whole else "a number"
            top = f"to {self.high:g}" if math.isfinite(self.high) else "up"
            raise UsageError(f"{name} must be {kind} from {self.low:g} {top}, not {given!r}.")
        return int(value) if whole else value


def resolve(
    constants: Mapping[str, Constant], given: Mapping[str, float | str]
) -> dict[str, float]:
    """Return every constant's value: the checked one in `given`, or else its default."""
    for name in given:
        if name not in constants:
            choices = ", ".join(constants) or "none"
            raise UsageError(f"There is no setting {name!r} here. The settings are: {choices}.")
    return {
        name: constant.check(name, given.get(name, constant.default))
        for name, constant in constants.items()
    }
