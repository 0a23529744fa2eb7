"""graphtrust db ..."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graphtrust.cli.options import connected, group
from graphtrust.cli.terminal import attended, say, suggest
from graphtrust.credentials import Credentials
from graphtrust.errors import DatabaseError

if TYPE_CHECKING:
    from graphtrust.server.local import LocalServer

app = group(
    """The local Neo4j, which starts by itself when NEO4J_URI is not set.

    \b
    Example:
      graphtrust db stop
    """
)

Dump = Annotated[Path, typer.Argument(metavar="PATH", help="The backup file.")]


def _local_server() -> "LocalServer":
    from graphtrust.server.local import LocalServer

    if own := Credentials.of_own_server():
        say(f"This is about the local server. Other commands use NEO4J_URI: {own.uri}", "yellow")
    return LocalServer()


@app.command()
def start() -> None:
    """Start the local server, downloading it the first time.

    \b
    Example:
      graphtrust db start
    """
    with attended():
        credentials = _local_server().start()
    say(f"Neo4j is running at {credentials.uri}")
    suggest("db", "credentials")


@app.command()
def stop() -> None:
    """Stop the local server. Its data stays.

    \b
    Example:
      graphtrust db stop
    """
    from graphtrust.graph import Graph

    server = _local_server()
    with attended():
        if was_running := server.process() is not None:
            # A server that has failed must not stop cleanly, and a ping that meets one kills it.
            with suppress(DatabaseError), Graph(None) as graph:
                graph.ping()
        say("Neo4j has stopped." if server.stop() or was_running else "Neo4j was not running.")
    suggest("db", "start")


@app.command()
def status() -> None:
    """Say whether the local server runs, and where its data is.

    \b
    Example:
      graphtrust db status
    """
    server = _local_server()
    if process := server.process():
        ports = server.home.ports
        print(f"running: process {process.pid}, Neo4j {server.home.release.version}")
        print(f"bolt: bolt://127.0.0.1:{ports.bolt}\nbrowser: http://127.0.0.1:{ports.http}")
    else:
        print("stopped")
    print(f"home: {server.root}")
    suggest("datasets") if process else suggest("db", "start")


@app.command()
def credentials() -> None:
    """Print the local server's address and login, starting it if need be.

    \b
    Example:
      graphtrust db credentials
    """
    with attended():
        login = _local_server().start()
    print(f"NEO4J_URI={login.uri}")
    print(f"NEO4J_USERNAME={login.username}")
    print(f"NEO4J_PASSWORD={login.password}")


@app.command()
def backup(
    path: Dump,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file.")] = False,
) -> None:
    """Write every data set of the local server to one file. The server pauses meanwhile.

    \b
    Example:
      graphtrust db backup graphtrust.dump
    """
    with connected() as graph:
        graph.back_up(path, overwrite=overwrite)
    say(f"Wrote {path}. To put it back, here or in another home:")
    suggest("db", "restore", str(path))


@app.command()
def restore(
    path: Dump,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Erase what the local server holds now.")
    ] = False,
) -> None:
    """Put a backup in place of the local server's database.

    \b
    Example:
      graphtrust db restore graphtrust.dump
    """
    with connected() as graph:
        graph.restore(path, overwrite=overwrite)
    say(f"Restored {path}.")
    suggest("datasets")
