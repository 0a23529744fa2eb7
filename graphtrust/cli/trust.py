"""graphtrust trust ..."""

from typing import Annotated

import typer

from graphtrust.cli import options
from graphtrust.cli.options import DatasetName, Format, Limit, Output, opened
from graphtrust.cli.output import rows_to_fetch, show
from graphtrust.cli.terminal import say, suggest
from graphtrust.trust.options import MODELS, SPLITS

app = options.group(
    """Who trusts or distrusts whom without saying so.

    \b
    Example:
      graphtrust trust infer market
    """
)

Model = Annotated[str, typer.Option(metavar="M", help=", ".join(MODELS) + ".")]
Connected = Annotated[
    bool, typer.Option("--connected", help="Keep only the paper's connected part of the network.")
]
_CONSTANTS = options.constants_help(MODELS)


@app.command(epilog=_CONSTANTS)
def infer(
    dataset: DatasetName,
    model: Model = "auto",
    pairs: Annotated[
        str | None, typer.Option(metavar="FILE", help="More pairs to score: truster, trustee.")
    ] = None,
    connected: Connected = False,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    no_write: options.NoWrite = False,
    scheduler: options.Scheduler = None,
    limit: Limit = None,
    output: Output = Format.table,
) -> None:
    """Infer unstated trust and distrust, and write the result to the graph.

    \b
    Example:
      graphtrust trust infer market --pairs candidates.csv
    """
    constants = options.assignments("--set", settings)
    with opened(dataset, writes=not no_write, scheduler=scheduler) as data:
        result = data.infer_trust(
            pairs=pairs,
            write=not no_write,
            model=model,
            connected=connected,
            settings=constants,
            seed=seed,
        )
    show(result.links.sort("probability", maintain_order=True), output, limit)
    say("\n".join([result.summary, *result.notes]))
    suggest("trust", "infer" if no_write else "users", dataset)


@app.command(epilog=_CONSTANTS)
def evaluate(
    dataset: DatasetName,
    model: Model = "auto",
    split: Annotated[
        str | None,
        typer.Option(
            metavar="|".join(SPLITS),
            help="Which links to hide: the paper's five folds of rated pairs (the default where "
            "there are ratings), a random fifth, or the latest fifth.",
        ),
    ] = None,
    connected: Connected = False,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    every: Annotated[bool, typer.Option("--all", help="Every model, side by side.")] = False,
    scheduler: options.Scheduler = None,
    output: Output = Format.table,
) -> None:
    """Hide some stated links, and score a model at guessing them. Writes nothing.

    \b
    Example:
      graphtrust trust evaluate market --all --split time
    """
    constants = options.assignments("--set", settings)
    with opened(dataset, scheduler=scheduler) as data:
        evaluation = data.evaluate_trust(
            split=split, all=every, model=model, connected=connected, settings=constants, seed=seed
        )
    show(evaluation.scores, output)
    suggest("trust", "infer", dataset)


@app.command("list")
def list_links(
    dataset: DatasetName,
    user: Annotated[str | None, typer.Option(metavar="NAME", help="At either end.")] = None,
    truster: Annotated[str | None, typer.Option(metavar="NAME", help="From this user.")] = None,
    trustee: Annotated[str | None, typer.Option(metavar="NAME", help="To this user.")] = None,
    above: Annotated[float, typer.Option(metavar="P", help="At least this probability.")] = 0,
    below: Annotated[float, typer.Option(metavar="P", help="At most this probability.")] = 1,
    limit: Limit = None,
    output: Output = Format.table,
) -> None:
    """Print inferred links, the likeliest distrust first.

    \b
    Example:
      graphtrust trust list market --truster ann --below 0.5
    """
    with opened(dataset) as data:
        if user or truster or trustee or (above, below) != (0, 1):
            rows = data.links(user, truster=truster, trustee=trustee, above=above, below=below)
            show(rows, output, limit)
        else:
            rows = data.links(limit=rows_to_fetch(output, limit))
            show(rows, output, limit, total=data.run("trust").results)
    if len(rows):
        suggest("trust", "explain", dataset, *rows.row(0)[:2])
    else:
        suggest("trust", "users", dataset)


@app.command()
def users(
    dataset: DatasetName,
    sort: Annotated[str, typer.Option(metavar="COLUMN", help="Any column's name.")] = "standing",
    descending: Annotated[bool, typer.Option("--descending", help="Highest first.")] = False,
    limit: Limit = None,
    output: Output = Format.table,
) -> None:
    """Rank the users, suspects first, with their six factors and trust ratios.

    \b
    Example:
      graphtrust trust users market --sort ability --descending
    """
    with opened(dataset) as data:
        rows = data.users(sort, descending=descending)
    if output is Format.table:  # It may not have room for every column.
        rows = rows.select(*dict.fromkeys(["user", sort, *rows.columns]))
    show(rows, output, limit)
    suggest("trust", "explain", dataset, *rows["user"].head(1))


@app.command()
def explain(
    dataset: DatasetName,
    user: Annotated[str, typer.Argument(metavar="USER", help="A user's name.")],
    trustee: Annotated[str | None, typer.Argument(metavar="[TRUSTEE]", help="Another.")] = None,
    limit: Limit = None,
    output: Output = Format.table,
) -> None:
    """Show who accuses and who vouches for a user, or why one user would trust another.

    \b
    Example:
      graphtrust trust explain market ann bob
    """
    with opened(dataset) as data:
        if trustee is None:
            show(data.explain_user(user), output, limit)
        else:
            explanation = data.explain_trust(user, trustee)
            show(explanation.parts, output, limit)
            say(f"Probability that {user} trusts {trustee}: {explanation.probability:.3f}")
            for path, suggests in explanation.paths.select("path", "suggests").rows():
                say(f"A path suggests {suggests}: {path}")
            for note in explanation.notes:
                say(note)
    suggest("trust", "list", dataset, "--user", user)
