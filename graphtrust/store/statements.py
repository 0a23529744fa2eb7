"""The Cypher statements in `graphtrust.cypher`, by name."""

import re
from functools import cache
from importlib.resources import files


def statement(name: str) -> str:
    """Return the statement `topic.name`, from the file store/topic.cypher."""
    topic, _, own_name = name.partition(".")
    return statements_in(f"store/{topic}.cypher")[own_name]


@cache
def statements_in(path: str) -> dict[str, str]:
    """Return a file's statements, each of which follows a `// name:` line."""
    text = (files("graphtrust.cypher") / path).read_text(encoding="utf-8")
    _, *parts = re.split(r"^// name: (\w+)$", text, flags=re.MULTILINE)
    return {name: body.strip() for name, body in zip(parts[::2], parts[1::2], strict=True)}
