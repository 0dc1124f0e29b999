"""What a program written against an earlier release imports is still there."""

import pkgutil

import pytest

RELEASED = {
    "engine.answer.records": "Answer Citation Done Event Quotes Record Seconds Sentence Table TableCell Words",
    "engine.bench": "Bench Settings",
    "engine.engine": "Engine",
    "engine.library.records": "Document Hit",
    "engine.reading.views": "Layout PageImage",
    "engine.search.records": "Explanation Found Request Results Turn",
    "models.store": "ModelStore",
    "models.trouble": "Trouble",
}
METHODS = (
    "all_matches ask bench close converse fill layout page_image record remove save_highlighted search set_thorough "
    "suggestion summarize table_estimate unlock verify warm"
)


@pytest.mark.parametrize("module", RELEASED)
def test_records_are_where_they_were_imported(module):
    assert set(RELEASED[module].split()) <= set(dir(pkgutil.resolve_name(module)))


def test_the_engine_keeps_its_methods():
    assert set(METHODS.split()) <= set(dir(pkgutil.resolve_name("engine.engine:Engine")))
