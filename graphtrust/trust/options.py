"""What a user can choose about a trust run. Light enough for `--help` to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from graphtrust.constants import Constant, resolve
from graphtrust.errors import UsageError

_SAMPLER = {
    "chains": Constant(0, "chains that sample side by side; 0 chooses by size", 0, 64),
    "max_sweeps": Constant(0, "the most sweeps in a chain; 0 chooses by size", 0, 1_000_000),
    "r_hat": Constant(1.05, "the R-hat under which the chains count as agreed", 1, 2),
    "parts": Constant(0, "binomial trials in one rating (m); 0 reads it from the ratings", 0, 100),
}
_NAIVE = {
    "tau": Constant(1.0, "symmetric Beta prior on propensity", 0.01, 1e6),
    "beta": Constant(1.0, "symmetric Beta prior on stringency", 0.01, 1e6),
}
_PAPER = {
    "alpha": Constant(1.0, "symmetric Beta prior on ability", 0.01, 1e6),
    "epsilon": Constant(1.0, "symmetric Beta prior on expressiveness", 0.01, 1e6),
}

MODELS: Mapping[str, Mapping[str, Constant]] = {
    "auto": _SAMPLER,
    "taf": _SAMPLER,
    "taf-paper": _SAMPLER | _NAIVE | _PAPER,
    "naive": _SAMPLER | _NAIVE,
}
SPLITS = ("folds", "random", "time")


@dataclass(frozen=True)
class InferOptions:
    """The model and its settings. `connected` keeps only the paper's subset of the network."""

    model: str = "auto"
    connected: bool = False
    settings: Mapping[str, float | str] = field(default_factory=dict)
    seed: int = 0

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            choices = ", ".join(MODELS)
            raise UsageError(f"There is no model {self.model!r}. The models are: {choices}.")
        Constant(0, "seed", 0, 2**53).check("The seed", self.seed)
        self.constants()

    def constants(self) -> dict[str, float]:
        """Return every constant of the model, with `settings` applied."""
        return resolve(MODELS[self.model], self.settings)
