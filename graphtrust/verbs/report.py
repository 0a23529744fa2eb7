"""Gather what a report says. Stored results are read whole; whatever is refitted is bounded."""

from pathlib import Path
from typing import Any

import polars as pl

from graphtrust import progress
from graphtrust.errors import NotFoundError, UsageError
from graphtrust.evidence import Claims
from graphtrust.evidence.batch import OBJECT_KEY
from graphtrust.facts import evaluation
from graphtrust.facts.find import find
from graphtrust.facts.options import METHODS, FindOptions
from graphtrust.files import written_whole
from graphtrust.report.facts import CASES, FactFindings, Grades
from graphtrust.report.page import render
from graphtrust.report.trust import ROWS, Trial, TrustFindings
from graphtrust.store import claims, fact_results, network, trust_results
from graphtrust.store.reader import Reader
from graphtrust.store.state import COMMANDS, Kind, Run, State
from graphtrust.trust.evaluation import evaluate
from graphtrust.trust.options import InferOptions
from graphtrust.verbs import facts, trust
from graphtrust.verbs.query import ask

# About the most evidence that a report fits methods to again.
MOST_CLAIMS = 150_000
MOST_OPINIONS = 100_000  # ratings and links
_OPINIONS_FOR_FOLDS = 20_000


def write_report(reader: Reader, state: State, path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"A report is a web page. Name a file that ends in .html, not {path}.")
    size = dict(reader.read("catalog.size")[0])
    if not state.runs:
        command = COMMANDS["facts" if size["claims"] else "trust"]
        raise NotFoundError(
            f"Data set {state.name!r} has no results to report yet. Run `graphtrust {command}`."
        )
    with written_whole(path) as draft, progress.step("Making the report"):
        on_facts = _facts(reader, state) if "facts" in state.runs else None
        opinions = size["ratings"] + size["links"]
        on_trust = _trust(reader, state, opinions) if "trust" in state.runs else None
        draft.write_text(render(state.name, size, on_facts, on_trust), encoding="utf-8")


def _described(state: State, kind: Kind) -> dict[str, Any]:
    run = state.runs[kind]
    return vars(run) | {"out_of_date": run.revision != state.revision, "command": COMMANDS[kind]}


def _facts(reader: Reader, state: State) -> FactFindings:
    answers = fact_results.answers(reader)
    providers = facts.providers(reader)
    if answers.is_empty() or providers.is_empty():
        raise NotFoundError(
            f"The claims in {state.name!r} were replaced since its results were made. "
            "Run `graphtrust facts find` again."
        )
    overturned = ask(reader, "overturned", limit=len(answers)).cast(
        dict.fromkeys(OBJECT_KEY, pl.String)
    )
    doubtful = answers.filter(pl.col("confidence") < 1).sort("confidence", *OBJECT_KEY).head(CASES)
    cases = pl.concat([answers.join(overturned.head(CASES), OBJECT_KEY, how="semi"), doubtful])
    candidates = fact_results.candidates(reader, cases.unique("id"))
    claimed = claims.history_of(reader, candidates.select("id", fact="id")).filter("current")
    counted = claimed.join(providers, on="provider", how="semi").select("provider", id="fact")
    return FactFindings(
        run=_described(state, "facts"),
        answers=answers,
        overturned=overturned,
        doubtful=doubtful,
        evidence=candidates.join(counted, on="id", how="left"),
        providers=providers,
        clusters=fact_results.clusters(reader),
        cluster_trust=fact_results.cluster_trust(reader),
        copies=fact_results.copies(reader, fact_results.providers(reader)),
        rings=ask(reader, "copier-rings", limit=len(providers))["members"].to_list(),
        grades=_grades(reader, state.runs["facts"], answers, int(providers["claims"].sum())),
    )


def _grades(reader: Reader, run: Run, answers: pl.DataFrame, claim_count: int) -> Grades | None:
    """Score the stored answers on all gold, and each method on a bounded number of claims."""
    with_gold = claims.objects(reader, reader.find("Object_with_gold"), claims.ANSWERS)
    scorable = answers.join(with_gold.filter(pl.col("known").is_null()), on="id", how="semi")
    graded = claims.pull_objects(reader, scorable["id"])
    gold, graded_claims = graded.gold, _as_run(graded.claims, run)
    stored = fact_results.candidates(reader, scorable)
    if not (len(graded_claims.claim_fact) and stored["best"].any()):
        return None

    def score(candidates: pl.DataFrame) -> dict[str, Any]:
        winners = evaluation.winners(candidates, gold, graded.claims.attributes)
        return {"accuracy": winners["accuracy"].mean(), "objects": len(winners)}

    share = min(1, MOST_CLAIMS / claim_count)
    shuffled = answers.sample(fraction=1, shuffle=True, seed=run.seed)
    gold_first = shuffled.sort(~pl.col("id").is_in(scorable["id"].implode()), maintain_order=True)
    sample = gold_first.head(max(1, round(share * len(answers))))
    evidence = _as_run(claims.pull_objects(reader, sample["id"]).claims, run)

    own = stored
    if share < 1:
        unrestricted = {**run.options, "attributes": (), "exclude": ()}
        own = find(evidence, FindOptions(**unrestricted, settings=run.settings)).candidates
    rows = [{"method": run.method, "clustering": run.clustering, "own": True} | score(own)]
    for method in METHODS:
        options = FindOptions(method, seed=run.seed)
        if (method, options.chosen_clustering) != (run.method, run.clustering):
            named = {"method": method, "clustering": options.chosen_clustering, "own": False}
            rows.append(named | score(find(evidence, options).candidates))
    return Grades(
        **score(stored),
        voting=score(find(graded_claims, FindOptions("voting")).candidates)["accuracy"],
        calibration=evaluation.calibration(stored, gold, graded.claims.attributes),
        methods=pl.DataFrame(rows).sort("accuracy", descending=True, maintain_order=True),
        share=share,
    )


def _as_run(evidence: Claims, run: Run) -> Claims:
    return evidence.restrict(exclude=set(run.options["exclude"]).intersection(evidence.providers))


def _trust(reader: Reader, state: State, opinions: int) -> TrustFindings:
    users = trust_results.measures(reader, {"standing": pl.Float64, **trust_results.TALLIES})
    worst = users.drop_nulls("inferred_ratio_received")["user"].head(1)
    suspect = network.users(reader, reader.named("User", worst))
    around = [
        network.links_to(reader, suspect),
        network.links_from(reader, suspect),
        *(trust_results.inferred(reader, suspect, outgoing=way) for way in (False, True)),
    ]
    try:
        trial: Trial | str = _trial(reader, state.runs["trust"], opinions)
    except (NotFoundError, UsageError) as refusal:
        trial = str(refusal)
    return TrustFindings(
        run=_described(state, "trust"),
        users=users,
        worst=next(iter(worst), None),
        likely_distrust=reader.read("see.likely_distrust")[0][0],
        strongest=trust.inferred_links(reader, limit=ROWS).filter(pl.col("probability") < 0.5),
        around=pl.concat(around, how="diagonal"),
        trial=trial,
    )


def _trial(reader: Reader, run: Run, opinions: int) -> Trial | str:
    # An opinion stays in the sample only if both its users do.
    share = min(1, (MOST_OPINIONS / max(opinions, 1)) ** 0.5)
    users = network.users(reader).sort("name").sample(fraction=share, seed=run.seed)
    found = evaluate(
        network.pull(reader, users),
        InferOptions(**run.options, settings=run.settings),
        split="random" if opinions > _OPINIONS_FOR_FOLDS else None,
    )
    if found.curves.is_empty():
        return "None of the links that were hidden for the test is one of distrust."
    return Trial(found.scores, found.curves, share)
