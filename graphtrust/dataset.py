"""The verbs on one data set."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import polars as pl

from graphtrust import writers
from graphtrust.errors import UsageError
from graphtrust.evidence import Network
from graphtrust.store import catalog, claims, drop, fact_results, lock, network
from graphtrust.store.database import Database
from graphtrust.store.reader import Reader
from graphtrust.store.state import COMMANDS, Kind, Run, State
from graphtrust.text import name_of
from graphtrust.trust.options import InferOptions
from graphtrust.verbs import export, facts, trust
from graphtrust.verbs.arguments import (
    FindArguments,
    InferArguments,
    find_options,
    names,
    row_limit,
)

if TYPE_CHECKING:
    import networkx as nx

    from graphtrust.facts.explain import Explanation
    from graphtrust.facts.result import FactResult
    from graphtrust.readers import Source
    from graphtrust.store.summary import LoadSummary
    from graphtrust.trust.evaluation import TrustEvaluation
    from graphtrust.trust.explain import PairExplanation
    from graphtrust.trust.result import TrustResult


class Dataset:
    """One data set in a graph. Get one from `Graph.load` or `Graph.dataset`.

    >>> books = graph.load("books", "book.txt", format="books")
    >>> books.find_facts()
    >>> books.facts()
    """

    def __init__(self, database: Database, name: str, loaded: "LoadSummary | None" = None) -> None:
        self.name = name
        self.loaded = loaded  # The summary of the load that returned this, if one did.
        self._database = database

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}>" + (f"\n{self.loaded}" if self.loaded else "")

    def find_facts(self, *, write: bool = True, **options: Unpack[FindArguments]) -> "FactResult":
        """Decide which claims are true and, if `write`, replace the last such run in the graph.

        >>> books.find_facts(method="truthfinder", clustering="acff").providers
        """
        from graphtrust.facts.find import find

        chosen = find_options(options)
        if not write:
            return find(self._pull_claims().claims, chosen)
        with lock.writing(self._database, self.name) as writer:
            return facts.find_and_save(writer, chosen)

    def evaluate_facts(
        self, *, all: bool = False, **options: Unpack[FindArguments]
    ) -> pl.DataFrame:
        """Score a method and voting against the gold answers, or `all` methods. Writes nothing.

        >>> books.evaluate_facts(all=True)
        """
        from graphtrust.facts.evaluation import evaluate

        chosen, pulled = find_options(options), self._pull_claims()
        return evaluate(pulled.claims, pulled.gold, chosen, every=all)

    def facts(self, attributes: Sequence[str] = (), limit: int | None = None) -> pl.DataFrame:
        """Return each object's answer: object, attribute, value, confidence, tied.

        >>> prices.facts(attributes=["weight"])
        """
        with self._reading("facts") as (reader, _):
            return facts.answers(reader, names(attributes), row_limit(limit))

    def providers(self) -> pl.DataFrame:
        """Return each provider's claims, trust, flags and accuracy on gold, best first.

        >>> books.providers().filter("copier")
        """
        with self._reading("facts") as (reader, _):
            return facts.providers(reader)

    def clusters(self) -> pl.DataFrame:
        """Return each cluster's size and most trusted providers.

        >>> books.clusters()
        """
        with self._reading("facts") as (reader, _):
            return fact_results.clusters(reader).drop("id")

    def review(self, limit: int | None = None) -> pl.DataFrame:
        """Return the objects most worth a person's check. Fill in `value`; load it as `known`.

        >>> books.review(50).write_excel("check.xlsx")
        """
        with self._reading("facts") as (reader, _):
            return facts.review(reader, row_limit(limit))

    def explain_fact(self, name: str, attribute: str | None = None) -> "Explanation":
        """Split one object's scores among its providers, and find who could flip the result.

        >>> books.explain_fact("9780201853940").parts
        """
        with self._reading("facts") as (reader, state):
            return facts.explain(reader, state, name_of(name), attribute)

    def infer_trust(
        self,
        *,
        pairs: "Source | None" = None,
        write: bool = True,
        **options: Unpack[InferArguments],
    ) -> "TrustResult":
        """Infer unstated trust and, if `write`, replace the last such run in the graph.

        `pairs` (truster, trustee) are scored as well as the rated and the unanswered ones.

        >>> market.infer_trust(model="taf", seed=1).links
        """
        from graphtrust.readers import read_pairs
        from graphtrust.trust.infer import infer

        chosen, asked = InferOptions(**options), None if pairs is None else read_pairs(pairs)
        if not write:
            return infer(self._pull_network(timed=False), chosen, asked)
        with lock.writing(self._database, self.name) as writer:
            return trust.infer_and_save(writer, chosen, asked)

    def evaluate_trust(
        self, *, split: str | None = None, all: bool = False, **options: Unpack[InferArguments]
    ) -> "TrustEvaluation":
        """Hide stated links and score a model, or `all`, at guessing them. Writes nothing.

        >>> market.evaluate_trust(split="time").scores
        """
        from graphtrust.trust.evaluation import evaluate

        chosen = InferOptions(**options)
        return evaluate(self._pull_network(timed=True), chosen, split=split, every=all)

    def links(
        self,
        user: str | None = None,
        *,
        truster: str | None = None,
        trustee: str | None = None,
        above: float = 0,
        below: float = 1,
        limit: int | None = None,
    ) -> pl.DataFrame:
        """Return inferred links, least trust first. `user` may be at either end.

        >>> market.links(truster="ann", below=0.5)
        """
        with self._reading("trust") as (reader, _):
            user, truster, trustee = (
                None if n is None else name_of(n) for n in (user, truster, trustee)
            )
            return trust.inferred_links(
                reader, user, truster, trustee, above, below, row_limit(limit)
            )

    def users(self, sort: str = "standing", *, descending: bool = False) -> pl.DataFrame:
        """Return each user's standing, six factors and trust ratios, the suspects first.

        >>> market.users(sort="ability", descending=True)
        """
        with self._reading("trust") as (reader, _):
            return trust.users(reader, sort, descending)

    def explain_user(self, user: str) -> pl.DataFrame:
        """Return who accuses and who vouches for a user, with weights and dates.

        >>> market.explain_user("ann")
        """
        with self._reading("trust") as (reader, state):
            return trust.explain_user(reader, state.runs["trust"], name_of(user))

    def explain_trust(self, truster: str, trustee: str) -> "PairExplanation":
        """Return the evidence behind the probability that one user trusts another.

        >>> market.explain_trust("ann", "bob").parts
        """
        with self._reading("trust") as (reader, state):
            return trust.explain_pair(
                reader, state.runs["trust"], name_of(truster), name_of(trustee)
            )

    def run(self, kind: Kind) -> Run:
        """Return how the stored "facts" or "trust" results were made.

        >>> market.run("trust").convergence
        """
        return self._state().finished_run(kind)

    def catalogue(self) -> pl.DataFrame:
        """Return a row per thing and a column per attribute, with confidences and sources.

        >>> prices.catalogue()
        """
        with self._reading("facts") as (reader, state):
            return export.catalogue(reader, state.runs["facts"])

    def to_networkx(self) -> "nx.MultiDiGraph":
        """Return the evidence and results as a graph. A node is its label and its names.

        >>> market.to_networkx().nodes["User", "ann"]["standing"]
        """
        with catalog.reading(self._database, self.name, shown=COMMANDS) as (reader, _):
            return export.to_networkx(reader)

    def export(self, to: str | PathLike[str], table: str | None = None) -> None:
        """Write a table, or the whole graph to a .graphml file. The file's ending is its format.

        The tables are catalogue, facts, providers, clusters, users and links. The default is the
        catalogue, or the links where only trust was inferred.

        >>> prices.export("merged.xlsx")
        """
        path = Path(to)
        if path.suffix.lower() == ".graphml" and table is None:
            return writers.write_graphml(self.to_networkx(), path)
        write = writers.table_writer(path)
        table = table or ("links" if list(self._state().runs) == ["trust"] else "catalogue")
        if table not in export.TABLES:
            raise UsageError(f"There is no table {table!r}. Use {', '.join(export.TABLES)}.")
        return write(getattr(self, table)())

    def report(self, to: str | PathLike[str]) -> None:
        """Write the findings to one HTML file that works offline.

        >>> books.report("report.html")
        """
        from graphtrust.verbs.report import write_report

        with catalog.reading(self._database, self.name, shown=COMMANDS) as (reader, state):
            write_report(reader, state, Path(to))

    def drop(self) -> None:
        """Remove the data set, with its gold, known answers and results.

        >>> graph.dataset("demo").drop()
        """
        with lock.writing(self._database, self.name) as writer:
            drop.drop(writer)

    def _reading(self, *kinds: Kind) -> AbstractContextManager[tuple[Reader, State]]:
        return catalog.reading(self._database, self.name, *kinds)

    def _state(self) -> State:
        return catalog.state_of(Reader(self._database, self.name))

    def _pull_claims(self) -> claims.Pulled:
        with self._reading() as (reader, _):
            return claims.pull(reader)

    def _pull_network(self, *, timed: bool) -> Network:
        with self._reading() as (reader, _):
            return network.pull(reader, network.users(reader), timed=timed)
