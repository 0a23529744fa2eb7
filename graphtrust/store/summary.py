"""What became of every row of a load."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from graphtrust.evidence import Attribute, Skipped
from graphtrust.evidence.batch import HINT
from graphtrust.store.difference import AnswerTally, Tally

_MOST_NAMED = 20


@dataclass(frozen=True)
class LoadSummary:
    tallies: Mapping[str, Tally]  # by "claims", "ratings" or "links"
    answers: Mapping[str, AnswerTally]  # by "gold" or "known"
    skipped: tuple[Skipped, ...]
    attributes: tuple[Attribute, ...]
    notes: tuple[str, ...]
    changed: bool

    def __str__(self) -> str:
        lines = _some([note for note in self.notes if not note.startswith(HINT)], "tables")
        lines += [f"{kind}: {_told(tally)}" for kind, tally in self.tallies.items()]
        lines += [f"{kind} answers: {_answers(tally)}" for kind, tally in self.answers.items()]
        lines += map(str, self.skipped)
        by_type: dict[str, list[str]] = {}
        for attribute in self.attributes:
            unit = f" in {attribute.unit}" if attribute.unit else ""
            by_type.setdefault(attribute.type + unit, []).append(attribute.name)
        for kind, names in by_type.items():
            lines.append(f"type {kind}: {', '.join(_some(names, 'attributes'))}")
        lines += _some([note for note in self.notes if note.startswith(HINT)], "notes")
        if not self.changed:
            lines.append("Nothing changed.")
        return "\n".join(lines)


def _some(things: Sequence[str], plural: str) -> list[str]:
    more = [f"and {len(things) - _MOST_NAMED:,} more {plural}"] if things[_MOST_NAMED:] else []
    return [*things[:_MOST_NAMED], *more]


def _told(tally: Tally) -> str:
    told = f"{tally.loaded:,} loaded, {tally.repeated:,} repeated, {tally.superseded:,} superseded"
    if tally.replaced or tally.removed:
        told += f"; of those stored, {tally.replaced:,} replaced and {tally.removed:,} removed"
    return told


def _answers(tally: AnswerTally) -> str:
    told = f"{tally.given:,} given"
    if tally.removed:
        told += f", {tally.removed:,} removed by a blank"
    if tally.unclaimed:
        name, attribute = tally.unclaimed[0]
        told += (
            f"; nobody claims anything of {len(tally.unclaimed):,}, such as {name!r} ({attribute})"
        )
    return told
