"""graphtrust facts ..."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from graphtrust.cli import options
from graphtrust.cli.options import DatasetName, Format, Limit, Output, opened
from graphtrust.cli.output import rows_to_fetch, show
from graphtrust.cli.terminal import say, suggest
from graphtrust.errors import UsageError
from graphtrust.facts.options import CLUSTERINGS, METHODS
from graphtrust.verbs.arguments import FindArguments

app = options.group(
    """Which of many conflicting claims are true, and which source is good at what.

    \b
    Example:
      graphtrust facts find prices
    """
)

Method = Annotated[str, typer.Option(metavar="M", help=", ".join(METHODS) + ".")]
Clustering = Annotated[
    str | None,
    typer.Option(
        metavar="|".join(CLUSTERINGS),
        help="How to group objects into topics. Named methods do not, unless asked.",
    ),
]
Clusters = Annotated[int | None, typer.Option(metavar="K", help="How many clusters.")]
Attributes = Annotated[
    list[str] | None, typer.Option("--attribute", metavar="A", help="Only this attribute.")
]
Exclude = Annotated[
    list[str] | None, typer.Option(metavar="PROVIDER", help="Leave this provider out.")
]
_CONSTANTS = options.constants_help(METHODS)


def _arguments(
    method: str,
    clustering: str | None,
    clusters: int | None,
    attributes: Sequence[str] | None,
    exclude: Sequence[str] | None,
    settings: Sequence[str] | None,
    seed: int,
) -> FindArguments:
    return FindArguments(
        method=method,
        clustering=clustering,
        clusters=clusters,
        attributes=attributes or (),
        exclude=exclude or (),
        settings=options.assignments("--set", settings),
        seed=seed,
    )


@app.command(epilog=_CONSTANTS)
def find(
    dataset: DatasetName,
    method: Method = "auto",
    clustering: Clustering = None,
    clusters: Clusters = None,
    attributes: Attributes = None,
    exclude: Exclude = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    no_write: options.NoWrite = False,
    scheduler: options.Scheduler = None,
    limit: Limit = None,
    output: Output = Format.table,
) -> None:
    """Decide which claims are true, and write the result to the graph.

    \b
    Example:
      graphtrust facts find books --method truthfinder --clustering acff
    """
    arguments = _arguments(method, clustering, clusters, attributes, exclude, settings, seed)
    with opened(dataset, writes=not no_write, scheduler=scheduler) as data:
        result = data.find_facts(write=not no_write, **arguments)
    show(result.facts, output, limit)
    say("\n".join([result.summary, *result.notes]))
    suggest("facts", "find" if no_write else "providers", dataset)


@app.command(epilog=_CONSTANTS)
def evaluate(
    dataset: DatasetName,
    method: Method = "auto",
    clustering: Clustering = None,
    clusters: Clusters = None,
    attributes: Attributes = None,
    exclude: Exclude = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    every: Annotated[
        bool, typer.Option("--all", help="Every method and clustering: the paper's Table 1.")
    ] = False,
    scheduler: options.Scheduler = None,
    output: Output = Format.table,
) -> None:
    """Score a method, and voting, against the gold answers. Writes nothing.

    \b
    Example:
      graphtrust facts evaluate books --all
    """
    arguments = _arguments(method, clustering, clusters, attributes, exclude, settings, seed)
    with opened(dataset, scheduler=scheduler) as data:
        rows = data.evaluate_facts(all=every, **arguments)
    show(rows, output, limit=len(rows))
    suggest("facts", "find", dataset)


@app.command("list")
def list_facts(
    dataset: DatasetName,
    attributes: Attributes = None,
    limit: Limit = None,
    output: Output = Format.table,
) -> None:
    """Print each object's answer and how sure it is.

    \b
    Example:
      graphtrust facts list prices --attribute weight --output csv
    """
    with opened(dataset) as data:
        if attributes:
            show(data.facts(attributes), output, limit)
        else:
            rows = data.facts(limit=rows_to_fetch(output, limit))
            show(rows, output, limit, total=data.run("facts").results)
    suggest("facts", "review", dataset)


@app.command()
def providers(dataset: DatasetName, limit: Limit = None, output: Output = Format.table) -> None:
    """Rank the providers, and flag copiers and those who always give one answer.

    \b
    Example:
      graphtrust facts providers books --limit 100
    """
    with opened(dataset) as data:
        rows = data.providers()
    show(rows, output, limit)
    if rows["copier"].any():
        suggest("query", "copier-rings", "--param", f"dataset={dataset}")
    if rows["constant"].any():
        suggest("facts", "find", dataset, "--exclude", rows.filter("constant")["provider"][0])
    suggest("facts", "clusters", dataset)


@app.command()
def clusters(dataset: DatasetName, limit: Limit = None, output: Output = Format.table) -> None:
    """Print each cluster of objects, and its most trusted providers.

    \b
    Example:
      graphtrust facts clusters books
    """
    with opened(dataset) as data:
        rows = data.clusters()
    show(rows, output, limit)
    if rows.is_empty():
        say("The last run has one trust for all objects.")
    suggest("facts", "review", dataset)


@app.command()
def review(
    dataset: DatasetName,
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .csv or .xlsx file to fill in.")
    ] = None,
    limit: Limit = None,
    output: Output = Format.table,
) -> None:
    """List the objects most worth a person's check.

    Fill in the `value` column, and load the file with --known.

    \b
    Example:
      graphtrust facts review prices --limit 50 --to check.xlsx
    """
    from graphtrust.writers import table_writer

    if to and to.exists():
        raise UsageError(f"{to} exists, and may hold someone's answers. Name another file.")
    write = table_writer(to) if to else None
    with opened(dataset) as data:
        rows = data.review(limit)
    if write:
        write(rows)
        say(f"Wrote {len(rows):,} objects to {to}. Fill in `value` where you know it.")
        suggest("load", dataset, "--known", str(to))
    else:
        show(rows, output, limit)
        suggest("facts", "review", dataset, "--to", "check.csv")


@app.command()
def explain(
    dataset: DatasetName,
    name: Annotated[str, typer.Argument(metavar="OBJECT", help="The object's name.")],
    attribute: Annotated[
        str | None, typer.Option(metavar="A", help="Which attribute, if it has several.")
    ] = None,
    limit: Limit = None,
    output: Output = Format.table,
) -> None:
    """Show each provider's part in one object's scores, and who could flip the result.

    \b
    Example:
      graphtrust facts explain prices "Desk lamp" --attribute weight
    """
    with opened(dataset) as data:
        explanation = data.explain_fact(name, attribute)
    parts = explanation.parts
    show(parts.filter(parts["part"] != 0) if output is Format.table else parts, output, limit)
    scores = parts.select("value", "part").group_by("value", maintain_order=True).sum().head(3)
    say(
        "The parts add up to the scores: "
        + "; ".join(f"{value} {score:.3f}" for value, score in scores.rows())
    )
    if explanation.known:
        say("The answer is known, so it holds whatever the scores.")
    elif flip := explanation.flip:
        movers = ", ".join(flip.providers[:10]) + (", ..." if flip.providers[10:] else "")
        count = f" ({len(flip.providers):,} in all)" if flip.providers[10:] else ""
        say(f"{flip.value} would win if {movers}{count} claimed {flip.claiming}.")
    suggest("facts", "review", dataset)
