"""The prompts for a chronology's entries and a playbook's rules."""

from engine.reader.prompts.opening import ONLY_EXTRACTS, naming_subjects, opening
from engine.reader.prompts.writing import WHOLE

TENSES, ENTRY_TOKENS = ("Happened", "Due", "None"), 60
EVENT = opening(
    "Write the entry of a chronology for this date. Happened: what took place then. Due: what is planned, or must be "
    "done, by then, or lasts so long. None: the date is only a label or a comparison, and no event. Write one short "
    f"sentence in the text's own words, with names for pronouns, and leave the date out. {ONLY_EXTRACTS}",
    (
        "Writer: Ada Quill\nText: I rang the warden yesterday about the leak, as you asked, and he will send a "
        "boatbuilder on Friday.\nDate: yesterday",
        "Happened: Ada Quill rang the warden about the leak.",
    ),
    (
        "Before: The Owner keeps the berth clean.\nText: She shall pay the Club 90 crowns, without any deduction, no "
        "later than 1 May 1990.\nDate: 1 May 1990",
        "Due: The Owner must pay the Club 90 crowns.",
    ),
    ("Text: Boats must be lit as the Harbour Act 1964 requires.\nDate: 1964", "None"),
    (
        "Text: The mill, which closed in 1931, will reopen on Monday, its trustees said.\nDate: 1931",
        "Happened: The mill closed.",
    ),
    ("Text: The river stands higher than at any time since the flood of 2 June 1953.\nDate: 2 June 1953", "None"),
    ("Text: The oars may well be delivered in May, or else in June.\nDate: May", "Due: The oars may be delivered."),
    (
        "Text: The Owner shall, at her own cost, collect the boat within five (5) days after the mooring ends.\n"
        "Date: five (5) days",
        "Due: The Owner must collect the boat within five days after the mooring ends.",
    ),
    ("Text: The wheel is 90 years old.\nDate: 90 years", "None"),
    ("Text: Die Fähre fährt ab morgen wieder.\nDate: morgen", "Due: Die Fähre fährt wieder."),
)

ABOUT = ("Yes", "No")
SUBJECT = opening(
    "Does the text belong in a chronology of the subject?",
    ("Subject: the leak\nText: Water came through the boathouse roof on 3 May.", "Yes"),
    ("Subject: the leak\nText: The choir's fees went up in June.", "No"),
    ("Subject: Ivo Marsh\nText: Ada Quill was made warden in 1990.", "No"),
)
WHOSE = naming_subjects(
    "Name the one subject or person that the chronology is to keep to. If it is of everything, such as a whole case "
    f"or document, reply {WHOLE}.",
    ("Put the events of this matter in order", WHOLE),
    ("Timeline of what Ada Quill did, please", "Ada Quill"),
    ("All key dates and deadlines in the mooring terms", WHOLE),
    ("I need a chronology of the leak for the insurer", "the leak"),
)

SAYS, SO, SILENT = "Says:", "\nSo:", "Nothing"
VERDICT, VERDICTS = "\nVerdict:", (" Met", " Broken", " Missing")
_MOORING = (
    "Document: Mooring terms (“Owner” is Ada Quill)\nThe Owner shall collect the boat within 5 days after the mooring "
    "ends. The Club may end the mooring at any time on a month's notice. The Club shall keep the quay in good repair."
    "\n\nWe are the Owner.\n"
)
RULE = opening(
    f"Check a document against our rule. {ONLY_EXTRACTS} First report what it says on the point, naming the parties as "
    "it does. Then compare that with the rule. Met: it gives all that the rule asks. Broken: it deals with the point, "
    "but gives less, gives it only to the other side, or says the opposite. Missing: it does not deal with the point.",
    (
        f"{_MOORING}Rule: We may leave at any time.",
        f"{SAYS} The Club may end the mooring at any time on a month's notice.{SO} Only the Club has that right, and "
        f"we are the Owner.{VERDICT} Broken",
    ),
    (
        "Rule: The other side must maintain the quay.",
        f"{SAYS} The Club shall keep the quay in good repair.{SO} The Club is the other side, and it must do so."
        f"{VERDICT} Met",
    ),
    (
        "Rule: The club insures our boat.",
        f"{SAYS} {SILENT} about insurance.{SO} The point is not dealt with.{VERDICT} Missing",
    ),
    (
        "Rule: We get at least 10 days to collect a boat.",
        f"{SAYS} The Owner shall collect the boat within 5 days after the mooring ends.{SO} 5 days is less than the 10 "
        f"that we need.{VERDICT} Broken",
    ),
)

GIVES = ("Yes", "No", "Unrelated")
WANTED = opening(
    "Does the clause give what we want? Reply Yes if it does, in any words. Reply No if it gives less, gives it only "
    "to the other side, or says the opposite. Reply Unrelated if it is about something else.",
    ("We are the Owner.\nClause: The Club may end the mooring at any time.\nWe want: We may leave at any time.", "No"),
    (
        "We are the Owner.\nClause: The Club may move a boat with the Owner's consent.\n"
        "We want: The other side must not move our boat without asking us.",
        "Yes",
    ),
    ("We are the Owner.\nClause: Letters go to the boathouse.\nWe want: The club insures our boat.", "Unrelated"),
    (
        "We are the Club.\nClause: Neither party is to blame for storm damage.\nWe want: No liability for weather.",
        "Yes",
    ),
    (
        "We are the Owner.\nClause: The boat must be collected by the next Monday.\n"
        "We want: At least a month to collect a boat.",
        "No",
    ),
    ("We are the Club.\nClause: Dogs are welcome on the quay.\nWe want: No animals.", "No"),
    ("Clause: The mill opens at nine.\nWe want: Accidents are reported within a day.", "Unrelated"),
)
