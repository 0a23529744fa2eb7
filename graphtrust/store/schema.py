"""What a database needs before its first write: a recent Neo4j, and our indexes."""

from graphtrust import progress
from graphtrust.errors import DatabaseError
from graphtrust.store.database import Database
from graphtrust.store.statements import statement, statements_in

# The protocol of Neo4j 5.26, the first release in which a label can be a parameter.
OLDEST_BOLT = (5, 7)


def ensure_schema(database: Database) -> None:
    schema = statements_in("schema.cypher")
    online = {name for name, state in database.read("catalog.indexes") if state == "ONLINE"}
    if not (missing := [name for name in schema if name not in online]):
        return
    _require_recent(database)
    with progress.step("Creating indexes"):
        try:
            database.transact(lambda tx: [tx.run(schema[name]).consume() for name in missing])
        except DatabaseError:
            # Another first writer may have beaten us to it.
            if not database.read("catalog.indexes"):
                raise
        for name, _ in database.read("catalog.indexes"):
            database.read("catalog.await_index", name=name)


def _require_recent(database: Database) -> None:
    """An older server would take the start of a load, and refuse both the rest and a drop."""
    with database.session(write=False) as session:
        server = session.run(statement("catalog.ping")).consume().server
    if server.protocol_version < OLDEST_BOLT:
        raise DatabaseError(
            f"The server is {server.agent}, and graphtrust needs 5.26 or later. "
            "Upgrade it, or unset NEO4J_URI to use the local server."
        )
