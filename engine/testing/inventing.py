"""Makes up messages for any game, from the schemas of its moves and the values that a guest has seen."""

from collections.abc import Iterator
from typing import Any

from buzzroom.engine.chance import Chance

TEXTS = ("Otter", "=1+1 <b>é</b> 🎉", "")


def invent(schema: dict[str, Any], seen: Any, chance: Chance) -> Any:
    """A value that mostly fits the schema. A field is likely to repeat what `seen` has under its name."""
    definitions, known = schema.get("$defs", {}), list(_leaves(seen, ""))

    def value_for(part: dict[str, Any], name: str, depth: int) -> Any:
        if "$ref" in part:
            return value_for(definitions[part["$ref"].rpartition("/")[2]], name, depth + 1)
        if options := part.get("anyOf") or part.get("oneOf"):
            return value_for(chance.choice(options), name, depth)
        if "const" in part or "enum" in part:
            return chance.choice(part.get("enum") or [part["const"]])
        match part.get("type") if depth < 5 else None:
            case "object":
                return {key: value_for(each, key, depth) for key, each in part.get("properties", {}).items()}
            case "array":
                return [value_for(part.get("items", {}), name, depth) for _ in range(chance.between(0, 3))]
            case "boolean":
                return chance.fraction() < 0.5
            case "integer" | "number":
                low = int(part.get("minimum", 0))
                return recall(
                    int, name, chance.between(low, int(min(part.get("maximum", low + 5), low + 100)))
                )
            case "string":
                return recall(str, name, chance.choice(TEXTS))
        return None

    def recall(kind: type, name: str, fresh: Any) -> Any:
        alike = [(key, value) for key, value in known if type(value) is kind]
        named = [value for key, value in alike if key == name]
        if named and chance.fraction() < 0.9:
            return chance.choice(named)
        return (
            chance.choice(alike)[1] if alike and chance.fraction() < (0.7 if kind is str else 0.2) else fresh
        )

    return value_for(schema, "", 0)


def _leaves(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _leaves(each, key)
    elif isinstance(value, list):
        for each in value:
            yield from _leaves(each, name)
    else:
        yield name, value
