"""The `graphtrust` command."""

import io
import os
import sys
from typing import Annotated

import typer

from graphtrust import __version__
from graphtrust.cli import data, db, demo, facts, query, share, trust
from graphtrust.cli.options import group
from graphtrust.cli.terminal import say
from graphtrust.errors import GraphtrustError

app = group(
    """Find which conflicting claims are true, and who trusts whom, on Neo4j.

    \b
    Example:
      graphtrust demo
    """
)
app.add_typer(facts.app, name="facts")
app.add_typer(trust.app, name="trust")
app.add_typer(db.app, name="db")
for command in (demo.demo, data.load, query.query, *share.COMMANDS, data.datasets, data.drop):
    app.command()(command)


@app.callback(invoke_without_command=True)
def _before(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(f"graphtrust {__version__}")
        raise typer.Exit


def main() -> None:
    """Run the command, and end a user's mistake with its cause rather than a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows has a legacy encoding, which lacks most letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="graphtrust")
    except SystemExit as ending:
        if ending.code == 130:
            say("Interrupted. Run the same command again to finish its work.", "yellow")
        raise
    except GraphtrustError as error:
        _fail(str(error))
    except OSError as error:
        where = f": {os.fsdecode(error.filename)}" if error.filename else ""
        _fail(f"{error.strerror or error}{where}")
    except UnicodeEncodeError:
        _fail("An argument is not valid text. Set the terminal to UTF-8, and type it again.")
    except MemoryError:
        _fail("This machine has too little memory for that. Nothing was lost.")


def _fail(message: str) -> None:
    say(f"Error: {message}", "red")
    sys.exit(1)
