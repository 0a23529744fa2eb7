"""What a data set and its runs say of themselves."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal, Self

from graphtrust.errors import NotFoundError, StateError
from graphtrust.version import __version__

if TYPE_CHECKING:
    from graphtrust.facts.result import FactResult
    from graphtrust.trust.result import TrustResult

FORMAT_VERSION = 1

Kind = Literal["facts", "trust"]
COMMANDS: Mapping[Kind, str] = {"facts": "facts find", "trust": "trust infer"}

# Neo4j has no map properties, so these are stored as JSON.
_JSON_FIELDS = ("options", "settings", "convergence", "parameters")


@dataclass(frozen=True)
class Run:
    """How a stored result was made. `options` are the command's, `settings` the method's."""

    kind: Kind
    method: str
    seed: int
    options: Mapping[str, Any]
    settings: Mapping[str, float]
    convergence: Mapping[str, Any]
    parameters: Mapping[str, Any]
    notes: list[str]
    results: int  # objects answered, or links inferred
    version: str
    started: datetime
    clustering: str | None = None
    middle_rating: float | None = None
    finished: datetime | None = None
    status: str = "writing"
    revision: int = 0

    @classmethod
    def of(
        cls,
        kind: Kind,
        method: str,
        options: object,
        result: "FactResult | TrustResult",
        results: int,
        started: datetime,
    ) -> Self:
        """Describe a result that is about to be written."""
        return cls(
            kind=kind,
            method=method,
            seed=int(result.seed),
            options={name: value for name, value in vars(options).items() if name != "settings"},
            settings=result.settings,
            convergence=result.convergence,
            parameters=result.parameters,
            notes=list(result.notes),
            results=results,
            version=__version__,
            started=started,
        )

    @classmethod
    def from_properties(cls, properties: Mapping[str, Any]) -> Self:
        own: dict[str, Any] = {each.name: properties.get(each.name) for each in fields(cls)}
        decoded = {name: json.loads(properties[name]) for name in _JSON_FIELDS}
        times = {name: time.to_native() for name in ("started", "finished") if (time := own[name])}
        return cls(**(own | decoded | times))

    def properties(self) -> dict[str, Any]:
        encoded = {
            name: json.dumps(dict(getattr(self, name)), default=float) for name in _JSON_FIELDS
        }
        return vars(self) | encoded


@dataclass(frozen=True)
class State:
    """A data set's status. `unfinished` names the inputs whose load was cut short."""

    name: str
    created: object  # Tells it from an earlier data set of this name, whose revisions it repeats.
    status: str
    revision: int
    unfinished: list[str]
    runs: Mapping[Kind, Run]

    @classmethod
    def from_record(cls, dataset: Mapping[str, Any], runs: list[Mapping[str, Any]]) -> Self:
        name, version = dataset["name"], dataset["format_version"]
        if version > FORMAT_VERSION:
            raise StateError(
                f"Data set {name!r} has format version {version}, and this graphtrust reads up "
                f"to {FORMAT_VERSION}. Upgrade graphtrust."
            )
        return cls(
            name,
            dataset.get("created"),
            dataset["status"],
            dataset["revision"],
            dataset["unfinished"],
            {run["kind"]: Run.from_properties(run) for run in runs},
        )

    @property
    def is_whole(self) -> bool:
        """Whether no load, run or drop is under way, or was cut short."""
        runs_done = all(run.status == "finished" for run in self.runs.values())
        return self.status == "ready" and not self.unfinished and runs_done

    def require(self, *statuses: str) -> None:
        """Refuse to go on unless the status is one of these."""
        if self.status in statuses:
            return
        if self.status == "dropping":
            raise StateError(
                f"Data set {self.name!r} is half dropped. Finish with `graphtrust drop`."
            )
        raise StateError(
            f"Data set {self.name!r} is half loaded. Wait if the load is still going, or else "
            f"load this again: {', '.join(self.unfinished)}"
        )

    def finished_run(self, kind: Kind) -> Run:
        """Return the run of this kind, if its results are whole."""
        command = f"`graphtrust {COMMANDS[kind]}`"
        if kind not in self.runs:
            raise NotFoundError(f"Data set {self.name!r} has no such results yet. Run {command}.")
        if self.runs[kind].status != "finished":
            raise StateError(
                f"The results in {self.name!r} are half written. Wait if the run is still going, "
                f"or else run {command} again."
            )
        return self.runs[kind]

    def run_status(self, kind: Kind) -> str | None:
        """Say in a word or three how the run of this kind stands, if there is one."""
        if (run := self.runs.get(kind)) is None:
            return None
        if run.status != "finished":
            return "unfinished"
        return run.method if run.revision == self.revision else "out of date"
