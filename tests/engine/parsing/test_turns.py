"""Who speaks, in transcripts of any format, and captions."""

import pymupdf
import pytest

from engine.parsing.outline import Outline
from engine.parsing.pages import Unreadable
from tests.engine.parsing.samples import blocks, cited, passages_of, read_bytes, read_pdf, write_lines

INTERVIEW = [
    "Ada Quill: When did the ferry first run?",
    "Tom Reed: In the spring after the flood, when the",
    "bridge was still down.",
    "Ada Quill: Who paid for it?",
    "Tom Reed: The county did.",
]


def transcript(tmp_path, *pages):
    text = "\n".join(f"{at:2}  {line}" for lines in pages for at, line in enumerate(lines, 1))
    return read_bytes(tmp_path, "depo.txt", text.encode())


@pytest.mark.parametrize("name", ["talk.txt", "talk.md", "talk.pdf"])
def test_an_interview_is_divided_into_turns(tmp_path, name):
    write_lines((document := pymupdf.open()).new_page(), INTERVIEW)
    (page,) = (
        read_pdf(tmp_path, document) if "pdf" in name else read_bytes(tmp_path, name, "\n".join(INTERVIEW).encode())
    )
    assert [block.speaker for block in page.blocks] == ["Ada Quill", "Tom Reed"] * 2
    assert blocks(page)[1] == " ".join(INTERVIEW[1:3])


@pytest.mark.parametrize(
    "lines",
    [
        ["Name: Petrel", "Status: paid", "Name: Skua", "Status: due"],
        [f"{letter}. Is item {letter} aboard?" for letter in "ABCDEFGHIJKLMNOPQR"],
        ["A Ford was parked outside.", "Q is a letter. Or is it?"],
    ],
)
def test_records_and_lettered_lists_have_no_speakers(tmp_path, lines):
    (page,) = read_bytes(tmp_path, "notes.txt", "\n".join(lines).encode())
    assert not any(block.speaker for block in page.blocks)


def test_an_answer_is_read_with_its_question_past_an_objection_and_a_page_break(tmp_path):
    first = ["Q.  Your name?", "A.  Tom Reed.", "Q.  Where do you work?", "A.  Tamber.", "Q.  How many crates came?"]
    second = [
        "MR. VANE:  Objection.",
        "THE WITNESS:  There were 340.",
        "Q.  Who signed?",
        "A.  The foreman.",
        "Q.  When?",
    ]
    third = ["A.  At six.", "Q.  And then?", "A.  I went home.", "Q.  Why?", "A.  It was dark."]
    pages = transcript(tmp_path, first, second, third, ["The lamps were out.", "Q.  All?", "A.  All.", "", ""])
    lines = {line.text: line for line in Outline(pages).lines}
    assert lines["THE WITNESS: There were 340."].lead_in.text == "Q. How many crates came?"
    assert [item.text for item in lines["Q. Who signed?"].items] == ["A. The foreman."]
    assert not lines["Q. Who signed?"].parent
    contexts = [passage.context for passage in passages_of(pages)]
    assert contexts == ["", "Q. How many crates came?", "Q. When?", "Q. Why? A. It was dark."]


def test_no_passage_ends_between_a_question_and_its_short_answer(tmp_path):
    lines = [line for n in range(40) for line in (f"Q.  How many crates were on lorry {n} that day?", f"A.  {n * 7}.")]
    passages = passages_of(transcript(tmp_path, lines))
    assert len(passages) > 2
    assert all(passage.text.startswith("Q.") for passage in passages)


VTT = """WEBVTT

NOTE Checked by the clerk

intro
00:01.000 --> 00:04.000 align:start
<v Ada Quill>The rent goes up to</v>

00:04.000 --> 00:07.500
<v Ada Quill>480 crowns in <i>May</i>. Tea &amp; cake are extra.</v>

01:02:03.000 --> 01:02:05.000
<v.loud Tom Reed>Agreed.
"""
SRT = """1
00:00:01,000 --> 00:00:04,000
Ada Quill: The rent goes up to

2
00:00:04,000 --> 00:00:07,500
{\\an8}Ada Quill: 480 crowns in <font color="red">May</font>.
Tea & cake are extra.

3
01:02:03,000 --> 01:02:05,000
Tom Reed: Agreed.
"""


@pytest.mark.parametrize(("name", "text"), [("call.vtt", VTT), ("call.SRT", SRT)])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_captions_join_into_turns_and_are_cited_by_time(tmp_path, name, text, encoding):
    (page,) = read_bytes(tmp_path, name, text.replace("\n", "\r\n").encode(encoding))
    said = ["Ada Quill: The rent goes up to 480 crowns in May. Tea & cake are extra.", "Tom Reed: Agreed."]
    assert blocks(page) == said + ["Note: Checked by the clerk"] * (text == VTT)
    assert [block.speaker for block in page.blocks[:2]] == ["Ada Quill", "Tom Reed"]
    assert [cited(page, words) for words in ("The rent", "Tea", "Agreed")] == ["00:00:01", "00:00:04", "01:02:03"]


def test_captions_that_roll_up_are_read_once(tmp_path):
    cues = ["the ferry<00:00:00.500><c> leaves</c>", "the ferry leaves\nat seven", "at seven\neach morning"]
    text = "WEBVTT\n\n" + "\n\n".join(f"00:0{n}.000 --> 00:0{n + 1}.000\n{cue}" for n, cue in enumerate(cues))
    assert read_bytes(tmp_path, "auto.vtt", text.encode())[0].text == "the ferry leaves at seven each morning"


def test_damaged_captions_are_reported(tmp_path):
    read, unread = read_bytes(tmp_path, "call.srt", SRT.replace("01:02:03,000", "soon").encode())
    assert ("480 crowns" in read.text, unread.state, "1 could not be read" in unread.reason) == (True, "unread", True)
    with pytest.raises(Unreadable, match="caption file is damaged"):
        read_bytes(tmp_path, "letter.vtt", b"Dear Ada, this is no caption file.")
