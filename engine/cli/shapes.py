"""The JSON of docs/cli.md. Scripts rely on it: keys may be added, never changed or removed."""

import os
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from engine.library.library import Library
from engine.library.records import Document
from engine.matter.versions.records import Comparison, Row
from engine.parsing.pages import Page
from engine.records import Answer, Citation, Entries, Entry, Fact, Record, Sentence, Table, TableCell
from engine.search.records import Candidate, Explanation, Found, Results

Json = dict[str, Any]


def identity(document: Document) -> Json:
    return {"file": document.file, "document_id": document.id, "path": document.path}


def document_json(document: Document) -> Json:
    return identity(document) | {
        "state": document.state,
        "pages": document.pages,
        "text_pages": text_pages(document),
        "ocr_pages": document.ocr_pages,
        "pending_pages": document.pending_pages,
        "unread_pages": [number for number, _ in document.unread_pages],
        "unread_reasons": [{"page": number, "reason": reason} for number, reason in document.unread_pages],
        "hidden_pages": document.hidden_pages,
        "struck_pages": document.struck_pages,
        "pending_figure_pages": document.pending_figure_pages,
        "unread_figure_pages": document.unread_figure_pages,
        "left_out": document.left_out,
        "outdated": document.outdated,
        "error": document.error,
        "paths": document.paths,
        "name": document.name,
        "folder": os.path.dirname(document.path),
        "title": document.card.title,
        "kind": document.kind,
        "date": document.date or None,
        "parties": [{"role": role if role != name else "", "name": name} for role, name in document.parties],
        "tags": document.tags,
        "corrected": document.corrected,
        "bytes": document.size,
        "sha256": document.checksum,
    }


def fact_json(fact: Fact, related: Document | None) -> Json:
    return {
        "fact": fact.name,
        "value": fact.value,
        "role": fact.role,
        "origin": fact.origin,
        "document": identity(related) if related else None,
        "citations": [citation_json(fact.citation)] if fact.citation else [],
    }


def text_pages(document: Document) -> list[int]:
    """The pages that were read without OCR."""
    if document.state not in ("searchable", "complete"):
        return []
    others = {*document.ocr_pages, *document.pending_pages, *(number for number, _ in document.unread_pages)}
    return [number for number in range(1, document.pages + 1) if number not in others]


def page_json(page: Page) -> Json:
    return {
        "page": page.number,
        "label": page.label,
        "place": page.place,
        "state": page.state,
        "reason": page.reason or None,
        "text": page.text,
        "has_struck_text": bool(page.struck),
        "has_hidden_text": bool(page.hidden),
    }


def results_json(results: Results) -> Json:
    return {
        "question": results.question,
        "passages": [found_json(found) for found in results.passages],
        "unread_pages": results.unread_pages,
        "notes": results.notes,
        "seconds": {"total": results.seconds},
    }


def found_json(found: Found) -> Json:
    keys = ("file", "document_id", "path", "page", "place", "text", "context", "marks", "count", "boxes")
    return {key: getattr(found, key) for key in keys} | {"score": float(found.score)}


def citation_json(citation: Citation) -> Json:
    keys = ("id", "file", "document_id", "path", "page", "place", "quote", "context", "boxes", "ocr", "figure")
    return {key: getattr(citation, key) for key in keys}


def sentence_json(sentence: Sentence) -> Json:
    shape = asdict(sentence) | {"verdict": sentence.verdict}
    del shape["contradicted"]
    return shape


def entries_json(found: Entries) -> Json:
    listed = [_entry_json(one, found.names[one.document_id]) for one in found.entries]
    out = [one for one in listed if one.get("kind") == "left_out"]
    own = {"events": [one for one in listed if one.get("kind") != "left_out"], "left_out": out}
    return ({"rules": listed} if found.job.rules else own) | {
        "left_to_read": found.left,
        "estimate_seconds": round(found.seconds) if found.left else None,
        "notes": found.notes,
    }


def _entry_json(entry: Entry, name: str) -> Json:
    own: Json = {"date": entry.date or None, "text": entry.text, "inferred": entry.inferred, "kind": entry.kind}
    if entry.rule:
        own = {"rule": entry.rule, "verdict": entry.kind, "reason": entry.text, "name": name}
    marks = {key: getattr(entry, key) for key in ("document_id", "note", "doubtful", "corrected", "checked")}
    return own | marks | {"citations": [citation_json(one) for one in entry.citations]}


def answer_json(answer: Answer) -> Json:
    return {
        "question": answer.question,
        "status": answer.status,
        "reason": answer.reason,
        "basis": answer.basis,
        "answer": answer.text,
        "sentences": [sentence_json(sentence) for sentence in answer.sentences],
        "citations": [citation_json(citation) for citation in answer.citations],
        "notes": answer.notes,
        "table_column": answer.table_column or None,
        "plan": asdict(answer.plan) if answer.plan else None,
        "declined": answer.declined,
        "calculated": answer.calculated,
        "estimate_seconds": answer.estimate_seconds,
        "whole_seconds": answer.whole_seconds,
        "seconds": asdict(answer.seconds),
        "record": _record_json(answer.record),
    }


def _record_json(record: Record) -> Json:
    return {
        "time": record.time,
        "scope": record.scope,
        "checksums": [{"name": name.rpartition("/")[2], "sha256": checksum} for name, checksum in record.checksums],
        "models": dict(record.models),
        "version": record.version,
    }


def explanation_json(explanation: Explanation | None, library: Library) -> Json:
    def candidate(ranked: Candidate) -> Json:
        document = library.document(ranked.document_id)
        shape = {key: getattr(ranked, key) for key in ("document_id", "file", "page")}
        return shape | {"path": document.path if document else "", "score": float(ranked.score)}

    explanation = explanation or Explanation()
    return {
        "understood": explanation.understood,
        "preferred": [candidate(ranked) for ranked in explanation.preferred],
        "stages": [
            {"name": stage.name, "seconds": stage.seconds, "candidates": [candidate(c) for c in stage.candidates]}
            for stage in explanation.stages
        ],
        "prompt": explanation.prompt,
    }


def cell_json(cell: TableCell) -> Json:
    keys = ("value", "yes_no", "doubtful", "corrected", "checked")
    return {key: getattr(cell, key) for key in keys} | {"citations": [citation_json(c) for c in cell.citations]}


def table_json(table: Table, documents: Mapping[str, Document]) -> Json:
    cells = {(cell.document_id, cell.column): cell for cell in table.cells}

    def row(key: str) -> list[Json]:
        return [cell_json(cells.get((key, column)) or TableCell(key, column, None)) for column in table.columns]

    return {
        "columns": table.columns,
        "rows": [identity(documents[key]) | {"cells": row(key)} for key in table.documents if key in documents],
    }


def comparison_json(comparison: Comparison) -> Json:
    return {
        "old": identity(comparison.old) | {"sha256": comparison.old.checksum},
        "new": identity(comparison.new) | {"sha256": comparison.new.checksum},
        "changes": [_change_json(row) for row in comparison.changes],
        "renumbered": [{"old": part.old, "new": part.new} for part in comparison.renumbered],
        "notes": comparison.notes,
    }


def _change_json(row: Row) -> Json:
    return {
        "kind": row.kind,
        "place": row.place,
        "old_place": row.old.place if row.old else "",
        "old": row.old_text,
        "new": row.new_text,
        "concerns": row.concerns,
        "parts": [asdict(part) for part in row.parts],
        "citations": [citation_json(citation) for citation in row.citations],
    }
