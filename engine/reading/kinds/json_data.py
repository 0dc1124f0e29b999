"""JSON files. Each value is written with the names that lead to it, and a list of records is a table."""

import json
from collections.abc import Iterator

from engine.reading.flow import Flow
from engine.reading.kinds.records import add_records, add_value
from engine.reading.kinds.text import decode
from engine.reading.pages import Page, Unreadable
from engine.reading.source import Source


def read(source: Source) -> Iterator[Page]:
    text = decode(source.read())
    # Figures stay as typed, and an object is a tuple of pairs, so that a name given twice loses nothing.
    decoder = json.JSONDecoder(
        object_pairs_hook=tuple, parse_float=str, parse_int=str, parse_constant=str, strict=False
    )
    values, position = [], 0
    try:
        while (position := _skip(text, position)) < len(text):  # Logs and exports put a value on each line.
            value, position = decoder.raw_decode(text, position)
            values.append(value)
        flow = Flow()
        _add(flow, values[0] if len(values) == 1 else values, ())
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"This is not valid JSON, at line {error.lineno}, column {error.colno}. Correct it, or rename it to .txt."
        ) from None
    except RecursionError:
        raise Unreadable("This JSON file is nested too deeply to read. Rename it to .txt to read it as text.") from None
    yield from flow.pages()


def _skip(text: str, position: int) -> int:
    while text[position : position + 1].isspace():
        position += 1
    return position


def _add(flow: Flow, value: object, path: tuple[str, ...]) -> None:
    if (text := _simple(value)) is not None:
        add_value(flow, path, text, f"Entry {' › '.join(path)}" if path else "")
    elif isinstance(value, tuple):
        for name, inner in value:
            _add(flow, inner, (*path, name))
    elif isinstance(value, list):
        records = [_record(item) for item in value]
        entry = " › ".join((*path, ""))
        rows = [(record, f"Entry {entry}{number}") for number, record in enumerate(records, 1) if record is not None]
        if len(rows) == len(value) > 1:
            add_records(flow, path, rows)
        else:
            for number, inner in enumerate(value, 1):
                _add(flow, inner, (*path, str(number)))


def _simple(value: object) -> str | None:
    """A value that fits in a cell, as does a short list of words or figures."""
    if isinstance(value, list):
        short = len(value) <= 20 and all(isinstance(item, str) and len(item) <= 40 for item in value)
        return "; ".join(value) if short else None
    return value if isinstance(value, str) else None if isinstance(value, tuple) else json.dumps(value)


def _record(value: object, prefix: str = "") -> list[tuple[str, str]] | None:
    """An object's names and values, unless it holds a list of its own."""
    if not isinstance(value, tuple):
        return None
    fields = []
    for name, inner in value:
        if (text := _simple(inner)) is not None:
            fields.append((prefix + name, text))
        elif (nested := _record(inner, f"{prefix}{name} › ")) is not None:
            fields += nested
        else:
            return None
    return fields
