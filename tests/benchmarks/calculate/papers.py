"""What both halves make their files and their right answers with. None of it comes from the engine."""

import csv
from collections import defaultdict

import openpyxl


def write(folder, files):
    """A file is its text, or its rows as dictionaries."""
    for name, content in files.items():
        if isinstance(content, str):
            (folder / name).write_text(content, encoding="utf-8")
        elif name.endswith(".xlsx"):
            book = openpyxl.Workbook()
            for row in (list(content[0]), *(list(row.values()) for row in content)):
                book.active.append(row)
            book.save(folder / name)
        else:
            with open(folder / name, "w", newline="", encoding="utf-8") as out:
                writer = csv.DictWriter(out, list(content[0]))
                writer.writeheader()
                writer.writerows(content)


def having(rows, **values):
    return [row for row in rows if all(row[name.replace("_", " ")] == value for name, value in values.items())]


def total(rows, column):
    return sum(row[column] for row in rows)


def mean(rows, column):
    return total(rows, column) / len(rows)


def ranked(rows, by, figure):
    """The values of `by`, that with the greatest figure first."""
    groups = defaultdict(list)
    for row in rows:
        groups[by(row) if callable(by) else row[by]].append(row)
    return sorted(groups, key=lambda key: -figure(groups[key]))
