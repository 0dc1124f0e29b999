"""Each message that a message quotes has its own sender and date."""

import compressed_rtf
import pytest

from engine.parsing.card import make_card
from engine.parsing.passages import split_passages
from tests.engine.parsing.outlook_file import outlook_message
from tests.engine.parsing.samples import blocks, place_of, read_bytes
from tests.engine.parsing.test_mail import message

EMIL, VICTOR = "Emil Sand <emil@example.org>", "Victor Hale <victor@example.org>"
BY_EMIL, BY_VICTOR = f"On Tue, 13 May 2025 at 08:40, {EMIL} wrote:", f"On Thu, 8 May 2025 at 17:22, {VICTOR} wrote:"


def fields(sender, day, between="\n"):
    return between.join((f"From: {sender}", f"Sent: {day} May 2025 08:40", "To: Ines", "Subject: RE: Fence"))


def escaped(text):
    return text.replace("<", "&lt;")


PLAIN = {
    "nested": f"Thanks.\n\n{BY_EMIL}\n> Generous.\n>\n> {BY_VICTOR}\n>> I will pay.\n",
    "wrapped": f"Thanks.\n\n{BY_EMIL.replace('<', '<' + chr(10))}\n\n> Generous.\n>\n"
    f"> {BY_VICTOR.replace(' wrote', chr(10) + '> wrote')}\n>\n> > I will pay.\n",
    "apple": f"Thanks.\n\n> {BY_EMIL}\n> \n> Generous.\n> \n>> {BY_VICTOR}\n>> \n>> I will pay.\n",
    "outlook": f"Thanks.\n\n-----Original Message-----\n{fields(EMIL, 13)}\n\nGenerous.\n\n"
    f"________________________________\n{fields('Victor Hale [mailto:victor@example.org]', 8)}\n\nI will pay.\n",
    "mixed": f"Thanks.\n{fields(EMIL, 13)}\nGenerous.\n{BY_VICTOR}\n> I will pay.\n",
}
MARKUP = {
    "gmail": f"Thanks.<div>{escaped(BY_EMIL)}<br></div><blockquote class=gmail_quote>Generous."
    f"<div>{escaped(BY_VICTOR)}</div><blockquote class=gmail_quote><h1>Offer</h1>I will pay.</blockquote></blockquote>",
    "apple": f"Thanks.<blockquote type=cite>{escaped(BY_EMIL)}</blockquote><blockquote type=cite>Generous."
    f"<blockquote type=cite><div>{escaped(BY_VICTOR)}</div>I will pay.</blockquote></blockquote>",
    "outlook": f"<p>Thanks.</p><hr><p>{fields(escaped(EMIL), 13, '<br>')}</p><p>Generous.</p>"
    f"<p>{fields('Victor Hale', 8, '<br>')}</p><blockquote>I will pay.</blockquote>",
}


def read_mail(folder, body, subtype="plain"):
    mail = message("Re: Fence")
    mail["Date"] = "Fri, 16 May 2025 10:05:00 +0000"
    mail.set_content(body, subtype)
    return read_bytes(folder, "a.eml", bytes(mail))[0]


def heading_over(page, words):
    (found,) = [one for one in split_passages([page], make_card([page]), None, 0) if words in one.text]
    return found.heading


def check(page):
    assert [place_of(page, words) for words in ("Thanks.", "Generous.", "I will pay.")] == [
        "",
        "Quoted message from Emil Sand, 13 May 2025",
        "Quoted message from Victor Hale, 8 May 2025",
    ]
    heading = heading_over(page, "I will pay.")
    assert "Victor Hale" in heading and "8 May 2025" in heading and "Emil" not in heading
    assert "I will pay." in blocks(page)


@pytest.mark.parametrize("style", PLAIN)
def test_plain_text(tmp_path, style):
    check(page := read_mail(tmp_path, PLAIN[style]))
    assert make_card([page]).date == "2025-05-16"


@pytest.mark.parametrize("style", MARKUP)
def test_html(tmp_path, style):
    check(read_mail(tmp_path, MARKUP[style], "html"))


@pytest.mark.parametrize("form", ["plain", "html", "rtf"])
def test_outlook_files(tmp_path, form):
    first, second = (fields(*about, r"\line ").replace(": ", r":\tab ") for about in ((EMIL, 13), (VICTOR, 8)))
    rich = rf"{{\rtf1\ansi Thanks.\par {first}\par Generous.\par {second}\par I will pay.\par}}"
    body = {"html": {0x1013: MARKUP["outlook"]}, "rtf": {0x1009: compressed_rtf.compress(rich.encode())}}
    check(*read_bytes(tmp_path, "a.msg", outlook_message("Fence", PLAIN["outlook"], {}, body.get(form))))


def test_answers_between_quotations_are_the_sender_s_own(tmp_path):
    page = read_mail(tmp_path, f"{BY_EMIL}\n> Who pays?\n\nThe county.\n\n> And when?\n\nIn June.\n")
    assert [heading_over(page, words).rpartition("› ")[2][:22] for words in ("county", "And when", "In June")] == [
        "From: Ines <ines@examp",
        "On Tue, 13 May 2025 at",
        "From: Ines <ines@examp",
    ]


@pytest.mark.parametrize(
    ("opening", "place"),
    [
        (f"On May 8, 2025, at 5:22 PM, {VICTOR} wrote:", "Victor Hale, May 8, 2025"),
        ("On 5/8/25 5:22 PM, Victor Hale wrote:", "Victor Hale, 5/8/25"),
        ("Am 08.05.2025 um 17:22 schrieb Victor Hale:", "Victor Hale, 08.05.2025"),
        (f"Le jeu. 8 mai 2025 à 17:22, {VICTOR} a écrit :", "Victor Hale, 8 mai 2025"),
        (f"2025年5月8日(木) 17:22 {VICTOR}:", "Victor Hale, 2025年5月8日"),
        ("Victor Hale wrote on 08/05/2025 17:22:", "Victor Hale, 08/05/2025"),
        ("Victor Hale wrote:", "Victor Hale"),
        (
            "Von: Victor Hale\nGesendet: Donnerstag, 8. Mai 2025 17:22\nAn: Ada;\nBo\nBetreff: Zaun",
            "Victor Hale, 8. Mai 2025",
        ),
        (f"---------- Forwarded message ---------\nFrom: {VICTOR}\nDate: Thu, May 8, 2025", "Victor Hale, May 8, 2025"),
    ],
)
def test_the_ways_in_which_programs_open_a_quotation(tmp_path, opening, place):
    page = read_mail(tmp_path, f"Thanks.\n\n{opening}\n\n> I will pay.\n")
    assert place_of(page, "I will pay.") == f"Quoted message from {place}"
    assert set(opening.replace(",", "").split()) <= set(page.text.replace(",", "").split())


def test_greater_than_is_kept_beside_a_quotation(tmp_path):
    page = read_mail(tmp_path, f"Loads:\n\n> 50 kg costs extra.\n\n{BY_VICTOR}\n> 40 kg is mine.\n")
    assert blocks(page)[-3:] == ["> 50 kg costs extra.", BY_VICTOR, "40 kg is mine."]


def test_a_quotation_that_names_nobody_is_not_the_sender_s(tmp_path):
    assert place_of(read_mail(tmp_path, "> I will pay.\n\nThanks.\n"), "I will pay.") == "Quoted message"


@pytest.mark.parametrize(
    "body",
    [
        "From: London\nTo: Paris\nDate: 3 May 2025\n\nBook it.",
        "On 3 May 2024 the council wrote:\n\nPay now.",
        "The loads:\n\n> 50 kg costs extra.",
    ],
)
def test_the_sender_s_own_words_stay_theirs(tmp_path, body):
    page = read_mail(tmp_path, body)
    assert blocks(page, "heading") == ["Re: Fence"] and page.text.split()[-len(body.split()) :] == body.split()
