"""What a user can ask of the fact finder. Light enough for `--help` to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from graphtrust.constants import Constant, resolve
from graphtrust.errors import UsageError


def _stopping(rounds: int, tolerance: float) -> dict[str, Constant]:
    return {
        "rounds": Constant(rounds, "the most rounds to run", low=1),
        "tolerance": Constant(tolerance, "stop once trust changes by less than this", high=1),
    }


METHODS: Mapping[str, Mapping[str, Constant]] = {
    "auto": {
        "rigidity": Constant(0.15, "how much of a confusion matrix stays plain", high=1),
        "blind_spot": Constant(0.45, "the share of a crowd's errors that all repeat", high=0.5),
        **_stopping(40, 5e-4),
    },
    "voting": {},
    "truthfinder": {
        "rho": Constant(0.5, "how much a value's support counts for its rivals", high=1),
        "gamma": Constant(0.3, "damping, for providers who are not independent", 0.001, 10),
        "base_similarity": Constant(0.5, "values less alike than this conflict", high=1),
        "initial_trust": Constant(0.9, "every provider's trust at the start", 0.001, 0.999),
        **_stopping(100, 1e-6),
    },
    "sums": _stopping(100, 1e-6),
    "average-log": _stopping(100, 1e-6),
    "investment": {
        "growth": Constant(1.2, "the power to which a fact's stakes are raised", 0.1, 3),
        **_stopping(20, 1e-6),
    },
}
CLUSTERINGS = ("auto", "none", "given", "bcff", "acff")
MOST_CLUSTERS = 100


@dataclass(frozen=True)
class FindOptions:
    """The options of one run. Left out, `clustering` is auto for the method auto, else none."""

    method: str = "auto"
    clustering: str | None = None
    clusters: int | None = None
    attributes: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    settings: Mapping[str, float | str] = field(default_factory=dict)
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UsageError(f"There is no method {self.method!r}. Use {', '.join(METHODS)}.")
        if self.chosen_clustering not in CLUSTERINGS:
            choices = ", ".join(CLUSTERINGS)
            raise UsageError(f"There is no clustering {self.clustering!r}. Use {choices}.")
        if self.clusters is not None:
            Constant(1, "", 1, MOST_CLUSTERS).check("The number of clusters", self.clusters)
            if self.chosen_clustering in ("none", "given"):
                raise UsageError(
                    f"The clustering {self.chosen_clustering} takes no number of clusters: "
                    "leave the number out, or choose the clustering auto, bcff or acff."
                )
        Constant(0, "", 0, 2**53).check("The seed", self.seed)
        resolve(METHODS[self.method], self.settings)

    @property
    def chosen_clustering(self) -> str:
        if self.clustering is not None:
            return self.clustering
        return "auto" if self.method == "auto" else "none"

    @property
    def constants(self) -> dict[str, float]:
        """Every constant of the method: as set, or else its default."""
        return resolve(METHODS[self.method], self.settings)
