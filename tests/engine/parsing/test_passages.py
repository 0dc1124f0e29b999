from tokenizers import Tokenizer

from engine.parsing.card import make_card
from engine.parsing.formats import read_pages
from engine.parsing.pages import Block, Page
from engine.parsing.passages import split_passages
from engine.sample import SAMPLE
from models.store.installed import ModelStore


def page_of(number, *lines):
    blocks, start = [], 0
    for line in lines:
        blocks.append(Block("paragraph", start, start + len(line)))
        start += len(line) + 1
    return Page(number, "\n".join(lines), tuple(blocks))


def split(pages, tokenizer=None, max_tokens=256):
    return split_passages(pages, make_card(pages), tokenizer, max_tokens)


def test_a_row_keeps_its_section_and_column_headings():
    pages = list(read_pages(SAMPLE, SAMPLE.name))
    passages = split(pages)
    table = next(passage for passage in passages if passage.table)
    assert "Monthly rent £2,400 £2,520 £2,650" in " ".join(table.text.split())
    assert table.heading == "Lease of 14 Harbour Lane › 3. Rent and charges"
    assert "2027 | 2028 | 2029" in table.context
    assert all(passage.text == pages[passage.page - 1].text[passage.start : passage.end] for passage in passages)


def test_running_lines_go_but_repeated_fields_and_record_numbers_stay():
    pages = [
        page_of(
            n, "Harbour board minutes", f"Invoice {7 * n}", f"Item {n} was agreed.", "Status: paid", f"Sheet {n + 4}"
        )
        for n in range(1, 7)
    ]
    text = "\n".join(passage.text for passage in split(pages))
    assert [text.count(part) for part in ("minutes", "Sheet", "Invoice", "Status: paid")] == [1, 1, 6, 6]


def test_a_sentence_that_crosses_a_page_is_whole_in_one_passage():
    last = split([page_of(1, "Work stopped. The keys are held by the"), page_of(2, "night porter. Ask him.")])[-1]
    assert "The keys are held by the night porter." in " ".join(last.full_text.split())


def test_passages_are_whole_sentences_that_the_embedder_can_read(models_folder):
    path = ModelStore(models_folder).chosen("embedder").tokenizer
    sentences = [f"Lot {n} of xylometazoline was logged under QZ-{n}-{n * 37} today." for n in range(60)]
    passages = split([page_of(1, " ".join(sentences))], path, 64)
    assert " ".join(passage.text for passage in passages) == " ".join(sentences)
    assert all(passage.text.endswith("today.") for passage in passages)
    assert max(len(Tokenizer.from_file(str(path)).encode(passage.meaning)) for passage in passages) <= 64


def test_the_card_knows_the_subject_year_and_abbreviations():
    body = "In 2031 the board of Norvane met. Staff at Norvane cut mean time to repair (MTTR) on May 4 and on May 9."
    card = make_card([page_of(1, "Report for 2031", body, "It was founded in 1950.")])
    assert (card.title, card.names, card.years[0]) == ("Report for 2031", ("Norvane",), 2031)
    assert card.abbreviations == (("MTTR", "mean time to repair"),)
