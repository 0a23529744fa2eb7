"""Flatten a fit into the lists that a run stores, and score one object again from them.

A provider's list is a run of records: kind, attribute, cluster, length, and that many numbers.
A record holds its accuracy in each topic, or its profile in one channel.
"""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import polars as pl

from graphtrust.evidence import Claims, Floats, Ints
from graphtrust.evidence.arrays import positions
from graphtrust.facts.clusters import EVERYWHERE, Clusters, cluster_key
from graphtrust.facts.model.channel import Channel, Rates, Scores, softened
from graphtrust.facts.model.copiers import voices
from graphtrust.facts.model.fitting import Fit, Problem, log_conditions
from graphtrust.facts.model.labels import Labels
from graphtrust.facts.model.panel import Panel
from graphtrust.facts.model.plan import Habit, Plan, plan
from graphtrust.facts.outcome import Copies, lists
from graphtrust.facts.result import Fitted

ACCURACY, LABEL_PROFILE, OTHER_PROFILE = range(3)
HEADER = 4


def shared(problem: Problem, layout: Plan, fit: Fit, fixed: Clusters | None) -> dict[str, Any]:
    attributes = [
        {"number": number, "habit": asdict(habit), "hardness": float(fit.hardness[number])}
        for number, habit in enumerate(layout.habits)
    ]
    for channel, rates in zip(problem.channels, fit.rates, strict=True):
        for number, row in zip(channel.attributes, rates.shared, strict=True):
            attributes[number][channel.name] = row.tolist()
    names = [attribute.name for attribute in problem.panel.claims.attributes]
    return {
        "attributes": dict(zip(names, attributes, strict=True)),
        "topics": fit.topic_prior.mean(axis=0).tolist(),
        "fixed_clusters": fixed is not None,
    }


def of_objects(fit: Fit) -> pl.Series | None:
    """Each object's prior over topics, where hints give it one of its own."""
    count = len(fit.topic_prior)
    return lists([(np.arange(count), fit.topic_prior)], count) if count > 1 else None


def of_providers(problem: Problem, fit: Fit, fixed: Clusters | None) -> pl.Series:
    panel = problem.panel

    def records(
        kind: int, sources: Ints, cluster: Floats | float, rows: Floats
    ) -> tuple[Ints, Floats]:
        header = np.broadcast_arrays(kind, panel.source_attribute[sources], cluster, rows.shape[1])
        return panel.source_provider[sources], np.column_stack([*header, rows])

    cluster = EVERYWHERE if fixed is None else fixed.keys[panel.member_cluster]
    blocks = [records(ACCURACY, panel.member_source, cluster, fit.rates[0].accuracy)]
    for channel, rates in zip(problem.channels, fit.rates, strict=True):
        if rates.profile.size:
            blocks.append(records(_kind(channel), channel.sources, EVERYWHERE, rates.profile))
    return lists(blocks, len(panel.claims.providers))


class Scorer:
    """Scores one object from what a run stored."""

    def __init__(self, claims: Claims, fitted: Fitted) -> None:
        learnt = fitted.parameters["attributes"][claims.attributes[0].name]
        self._claims, self._plan = claims, plan(claims, [Habit(**learnt["habit"])])
        (channel,) = self._plan.channels(Panel.of(claims))
        cluster = cluster_key(fitted.cluster if fitted.parameters["fixed_clusters"] else None)
        records = [dict(_records(each)) for each in fitted.parameters_of(claims)]
        topics = fitted.object_parameters or fitted.parameters["topics"]
        accuracy = [each[ACCURACY, learnt["number"], cluster] for each in records]
        profile = [each.get((_kind(channel), learnt["number"], EVERYWHERE), []) for each in records]
        self._rates = Rates(np.array(accuracy), np.array(profile), np.array([learnt[channel.name]]))
        self._prior = log_conditions(np.array([topics]), np.array([learnt["hardness"]]))
        ends = [positions(fitted.copies[end], claims.providers) for end in ("provider", "original")]
        here = (ends[0] >= 0) & (ends[1] >= 0)
        self._copies = Copies(
            ends[0][here], ends[1][here], fitted.copies["probability"].to_numpy()[here]
        )

    def scores(self, claim_fact: Ints) -> Floats:
        return softened(self._scored(claim_fact)[2].joint)[1]

    def parts(self, claim_fact: Ints, facts: Ints) -> tuple[Floats, Mapping[str, Floats]]:
        """Split log Σ_j exp(joint) by the conditions' posterior q: Σ_j q (joint − log q)."""
        channel, voice, scores = self._scored(claim_fact)
        chance, score = softened(scores.joint[facts])
        log_chance = scores.joint[facts] - score[:, None]
        terms = np.einsum("cfj,fj->cf", channel.terms(self._rates, voice, facts), chance)
        others = {"(difficulty and topic)": (chance * (scores.condition - log_chance)).sum(axis=1)}
        if scores.fact_prior.any():
            others["(how common the label is)"] = scores.fact_prior[facts]
        good_faith = channel.good_faith[:, None] * np.equal.outer(claim_fact, facts)
        return voice[:, None] * terms + good_faith, others

    def _scored(self, claim_fact: Ints) -> tuple[Channel, Floats, Scores]:
        claims = replace(self._claims, claim_fact=claim_fact)
        (channel,) = self._plan.channels(Panel.of(claims))
        voice = voices(claims, self._copies)
        return channel, voice, channel.scores(self._rates, voice, self._prior)


def _kind(channel: Channel) -> int:
    return LABEL_PROFILE if isinstance(channel, Labels) else OTHER_PROFILE


def _records(numbers: list[float]) -> Iterator[tuple[tuple[float, ...], list[float]]]:
    start = 0
    while start < len(numbers):
        *key, length = numbers[start : start + HEADER]
        start += HEADER + int(length)
        yield tuple(key), numbers[start - int(length) : start]
