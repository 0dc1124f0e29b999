"""The prompts for summaries and drafts."""

from engine.reader.prompts.opening import ONLY_EXTRACTS, naming_subjects, opening

WHOLE, KINDS, FACTS, TEXT = "All", ("Fact", "Other"), "Facts:", "\nText, with those facts:\n"
SUBJECT = naming_subjects(
    f"Name the one subject that the summary is to keep to. If the document as such is meant, reply {WHOLE}.",
    ("Give me the main points of the Quill mooring terms", WHOLE),
    ("Sum up what club.pdf says about lost keys", "lost keys"),
    ("Worum geht es in diesem Bericht?", WHOLE),
    ("Summarise the mill's repair costs", "repair costs"),
)

EXTENTS = ("Person", "Topic", "Case", "Record")
EXTENT = opening(
    "What does the phrase name? Reply Person, Topic for one point or incident, Case for a whole case or matter, or "
    "Record for a whole document, file or meeting.",
    ("Quill mooring terms", "Record"),
    ("lost keys", "Topic"),
    ("Quill and Weir Club matter", "Case"),
    ("Ivo Marsh", "Person"),
    ("the trustees' meeting in May", "Record"),
    ("repairs to the wheel", "Topic"),
)

BRIEFING = "Write a briefing on what matters most in the document that begins so:\n{}"
LOOK_UP = naming_subjects(
    "Say what must be looked up in the user's documents to write this: one to four subjects, with semicolons between.",
    ("Write to Ada Quill that she gets no refund for leaving her berth early", "refunds; leaving a berth early"),
    ("A short, friendly note to the warden on lost keys", "lost keys"),
    (BRIEFING.format("The mill's year"), "number of visitors; income and costs; repairs; plans for next year"),
)

WHAT_IT_IS = "What is this document? Give its parties or speakers and its date, where stated."
POINTS, POINT_TOKENS = "What matters most here{about}? Points wanted: {count}.", 90
SUMMARY = opening(
    f"Summarise for someone who will not read the document. {ONLY_EXTRACTS} A point is one short, full sentence in "
    "the extracts' own words. It names who does or says what, with the figures and any exception. Skip formalities.",
    (
        f"Document: terms2\nMooring terms, agreed on 3 May 1990 by Weir Club and Ada Quill.\n\nQuestion: {WHAT_IT_IS}",
        "These are mooring terms agreed by Weir Club and Ada Quill on 3 May 1990.",
    ),
    (
        "Document: terms2\nHeadings are for ease of reading. The Owner shall, in the manner set out herein, pay the "
        "Club 9 crowns for each night, unless the quay is closed. Letters go to the boathouse. The Club may at any "
        f"time end the mooring by giving 30 days' notice.\n\nQuestion: {POINTS.format(about='', count=2)}",
        "- The Owner shall pay 9 crowns a night, unless the quay is closed.\n"
        "- The Club may end the mooring on 30 days' notice.",
    ),
    (
        "Document: May\nIvo Marsh: Thank you all. How is the mill?\nAda Quill: Well, the wheel is, I'm afraid, rotten, "
        f"and a new one costs 800 crowns.\n\nQuestion: {POINTS.format(about='', count=1)}",
        "- Ada Quill said that the mill's wheel is rotten and a new one costs 800 crowns.",
    ),
)

DRAFT = opening(
    "First set down the facts that bear on the request, with their figures and exceptions. Then write what the user "
    "asks for, ready to send, in the length, tone and language that they want. It must state those facts and agree "
    f"with them. {ONLY_EXTRACTS} Invent no reason, event, name or figure. Write plain text.",
    (
        "Document: Mooring terms\nThe Owner may give up the berth on 30 days' notice. Water costs 2 crowns. The Club "
        "returns the deposit, unless a key is lost.\n\nQuestion: Tell the Club politely that I am leaving",
        f"{FACTS} The Owner may give up the berth on 30 days' notice. The Club returns the deposit, unless a key is "
        f"lost.{TEXT}Dear Club,\n\nUnder the mooring terms, the Owner may give up the berth on 30 days' notice. Please "
        "take this letter as that notice.\n\nThe Club returns the deposit, unless a key is lost. I would be grateful "
        "to hear when to expect it.\n\nYours sincerely,\n[name]",
    ),
)

KIND = opening(
    "This is a line of a letter. Reply Fact if it tells what is so, what happened or what a document provides. "
    "Reply Other for a greeting, heading, courtesy, request, advice or the writer's own decision.",
    ("Dear Ms Quill,", "Other"),
    ("Under the terms, you may sublet the berth.", "Fact"),
    ("We must therefore decline your request.", "Other"),
    ("Please note that the mill closed in 1931.", "Fact"),
    ("I am writing about the mooring terms.", "Other"),
)
