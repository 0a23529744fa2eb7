"""The usual ways to move this data through Neo4j, which graphtrust is timed against."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import neo4j
import polars as pl

from graphtrust.server.home import Home
from graphtrust.server.local import LocalServer

ROWS = 10_000
CONSTRAINTS = [
    f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.key IS UNIQUE"
    for label in ("UsualProvider", "UsualObject", "UsualFact")
]
LOAD = """
UNWIND $rows AS row
MERGE (p:UsualProvider {key: row.provider})
MERGE (o:UsualObject {key: row.object})
MERGE (f:UsualFact {key: row.object + '|' + row.value}) ON CREATE SET f.value = row.value
MERGE (f)-[:ABOUT]->(o)
MERGE (p)-[:CLAIMS]->(f)"""
PULL_CLAIMS = """
MATCH (p:UsualProvider)-[:CLAIMS]->(f)-[:ABOUT]->(o) RETURN p.key, o.key, f.key, f.value"""
WRITE_FACTS = """
UNWIND $rows AS row MATCH (f:UsualFact {key: row.key}) SET f.confidence = row.x, f.score = row.x"""
WRITE_OBJECTS = """
UNWIND $rows AS row MATCH (o:UsualObject {key: row.key})
SET o.value = row.value, o.confidence = row.x, o.tied = false"""
WRITE_PROVIDERS = "UNWIND $rows AS row MATCH (p:UsualProvider {key: row.key}) SET p.trust = row.x"

PULL_RATINGS = """
MATCH (c:User {dataset: $dataset})-[:CONTRIBUTED]->()<-[rated:RATED]-(rater)
WHERE c.name IS NOT NULL RETURN rater.name, c.name, rated.rating"""
PULL_LINKS = """
MATCH (a:User {dataset: $dataset})-[link:TRUSTS|DISTRUSTS]->(b)
WHERE a.name IS NOT NULL RETURN a.name, b.name, link.weight"""
WRITE_LINKS = """
UNWIND $rows AS row
MATCH (a:User {dataset: $dataset, name: row.truster})
MATCH (b:User {dataset: $dataset, name: row.trustee})
MERGE (a)-[edge:USUAL_TRUST]->(b) SET edge.probability = row.probability, edge.sd = row.sd"""


@contextmanager
def _session() -> Iterator[neo4j.Session]:
    login = LocalServer().start()
    auth = (login.username, login.password)
    with (
        neo4j.GraphDatabase.driver(login.uri, auth=auth) as driver,
        driver.session(database=login.database, notifications_min_severity="OFF") as session,
    ):
        yield session


def _write(session: neo4j.Session, statement: str, rows: pl.DataFrame, **parameters: str) -> None:
    for part in rows.iter_slices(ROWS):
        session.run(statement, rows=part.to_dicts(), **parameters).consume()


def load_claims(path: Path) -> float:
    """Seconds to UNWIND row maps and MERGE them on constrained keys."""
    rows = pl.read_csv(path, infer_schema=False)
    with _session() as session:
        for statement in [*CONSTRAINTS, "CALL db.awaitIndexes()"]:
            session.run(statement).consume()
        start = time.perf_counter()
        _write(session, LOAD, rows)
        return time.perf_counter() - start


def pull_and_write_facts() -> float:
    """Seconds to pull a record per claim and write row maps back, computing nothing."""
    with _session() as session:
        start = time.perf_counter()
        records = [tuple(record) for record in session.run(PULL_CLAIMS)]
        seconds = time.perf_counter() - start
        claims = pl.DataFrame(records, ["provider", "object", "fact", "value"], orient="row")
        results = {
            WRITE_FACTS: claims.select(key="fact"),
            WRITE_OBJECTS: claims.select("value", key="object"),
            WRITE_PROVIDERS: claims.select(key="provider"),
        }
        for statement, rows in results.items():
            rows = rows.unique("key", maintain_order=True).with_columns(x=0.5)
            start = time.perf_counter()
            _write(session, statement, rows)
            seconds += time.perf_counter() - start
        return seconds


def pull_and_write_trust(dataset: str, inferred: pl.DataFrame) -> float:
    """Seconds to pull a record per rating and link, and MERGE row maps of inferred links."""
    with _session() as session:
        start = time.perf_counter()
        for statement in (PULL_RATINGS, PULL_LINKS):
            for _ in session.run(statement, dataset=dataset):
                pass
        _write(session, WRITE_LINKS, inferred, dataset=dataset)
        return time.perf_counter() - start


def offline_import(ratings: pl.DataFrame, links: pl.DataFrame, folder: Path) -> float:
    """Seconds for neo4j-admin to import the same graph, from files made ready for it."""
    ratings = ratings.with_columns(key=pl.concat_str("contributor", "item", separator="/"))
    items = ratings.unique("key")
    users = pl.concat([ratings["rater"], ratings["contributor"], *links["truster", "trustee"]])
    when = pl.col("time").dt.strftime("%Y-%m-%dT%H:%M:%SZ").alias("time:datetime")

    def ends(start: str, start_group: str, end: str, end_group: str) -> list[pl.Expr]:
        return [
            pl.col(start).alias(f":START_ID({start_group})"),
            pl.col(end).alias(f":END_ID({end_group})"),
        ]

    sign = pl.when(pl.col("weight") > 0).then(pl.lit("TRUSTS")).otherwise(pl.lit("DISTRUSTS"))
    tables = {
        "--nodes=User=": users.unique().to_frame("name:ID(User)").with_columns(dataset=pl.lit("x")),
        "--nodes=Item=": items.select(
            pl.col("key").alias(":ID(Item)"), name="item", dataset=pl.lit("x")
        ),
        "--relationships=CONTRIBUTED=": items.select(ends("contributor", "User", "key", "Item")),
        "--relationships=RATED=": ratings.select(
            *ends("rater", "User", "key", "Item"), pl.col("rating").alias("rating:double"), when
        ),
        "--relationships=": links.select(
            *ends("truster", "User", "trustee", "User"),
            pl.col("weight").alias("weight:double"),
            when,
            sign.alias(":TYPE"),
        ),
    }
    home = Home(folder / "offline")
    home.prepare()
    options = []
    for number, (option, table) in enumerate(tables.items()):
        table.write_csv(home.path / f"{number}.csv")
        options.append(f"{option}{home.path / f'{number}.csv'}")
    start = time.perf_counter()
    home.admin("database", "import", "full", "neo4j", f"--report-file={home.path}/report", *options)
    return time.perf_counter() - start
