"""Prints docs/cli.md, from the commands' own help."""

import typer.main

from graphtrust.cli.main import app

INTRODUCTION = """# Command line

Generated from `--help`. Rows go to stdout; progress, summaries and errors go to stderr. A mistake
exits with a code other than 0.
"""


def commands(command=None, parent=None, name="graphtrust"):
    """Yield the context of each command and group."""
    command = command or typer.main.get_command(app)
    context = command.context_class(command, parent, name, terminal_width=100)
    yield context
    for child_name, child in getattr(command, "commands", {}).items():
        yield from commands(child, context, child_name)


def reference():
    sections = (
        f"## {each.command_path}\n\n```text\n{each.get_help()}\n```\n" for each in commands()
    )
    return "\n".join([INTRODUCTION, *sections])


if __name__ == "__main__":
    print(reference(), end="")
