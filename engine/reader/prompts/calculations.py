"""The prompts and grammars by which the model says what to calculate. The grammars offer only real operands."""

import json
from collections.abc import Iterable, Mapping, Sequence

from engine.reader.prompts.opening import Opening, opening

NONE, RESULT, ANSWER_IS = "none", "\nAnswer:", "The answer is a"
SELECT, ALSO = "SELECT", "\nDo not forget: {}."
FITS, WAYS, LIMITS = ("Same", "Different"), ("Earlier", "Later"), ("Most", "Least", "Other")
WANTS, SIMPLE, COUNTS = (" date", " number", " text"), ("Plain", "Special"), ("No", "Yes")


def _taught(text: str) -> Opening:
    """The instruction, and then an example a line, with its reply after the arrow. A bar breaks a line."""
    system, *examples = (line.replace("|", "\n") for line in text.split("\n"))
    return opening(system, *(line.partition(" => ")[::2] for line in examples))


SQL = _taught("""Write one short SQLite query that answers the question. Set only the conditions that the question \
sets. Rows of totals have been removed, and credits and refunds are already negative.
CREATE TABLE t (|"Title" TEXT, -- Tides; Knots; …|"Shelf" TEXT, -- Art; Law; Sea|\
"Reader" TEXT, -- Ada Quill; Tom Reed; …|"Lent" DATE, -- 2030-04-04 to 2031-02-02|\
"Back" DATE, -- 2030-04-20 to 2031-02-08; NULL|"Copies" REAL, -- 1 to 12|"Fine" REAL, -- -2 to 9.5|);|\
Question: How much have we charged Tom at the library so far, after refunds? => \
SELECT SUM("Fine") FROM t WHERE "Reader" = 'Tom Reed';
Question: who has the most to pay for this year's books => \
SELECT "Reader", SUM("Fine") FROM t GROUP BY "Reader" ORDER BY SUM("Fine") DESC LIMIT 1;
Question: how many law books went out Dec to Jan? => \
SELECT SUM("Copies") FROM t WHERE "Shelf" = 'Law' AND "Lent" BETWEEN '2030-12-01' AND '2031-01-31';
Question: Wie viele Ausleihen dauerten im dritten Quartal länger als 14 Tage? => \
SELECT COUNT(*) FROM t WHERE "Lent" BETWEEN '2030-07-01' AND '2030-09-30' AND "Back" - "Lent" > 14;
Question: Who founded the library, and why? => SELECT NULL;
Question: What percentage of the fines is for law books? => \
SELECT 100.0 * SUM(CASE WHEN "Shelf" = 'Law' THEN "Fine" END) / SUM("Fine") FROM t;
Question: How much higher is the mean fine on Art than on Sea? => \
SELECT AVG(CASE WHEN "Shelf" = 'Art' THEN "Fine" END) - AVG(CASE WHEN "Shelf" = 'Sea' THEN "Fine" END) FROM t;
Question: Which month has the fewest loans still out? => \
SELECT strftime('%Y-%m', "Lent"), COUNT(*) FROM t WHERE "Back" IS NULL GROUP BY 1 ORDER BY COUNT(*) LIMIT 1;
Question: By what percent did Ada's fines rise from 2030 to 2031? => \
SELECT PERCENT_CHANGE(SUM(CASE WHEN YEAR("Lent") = 2030 THEN "Fine" END), \
SUM(CASE WHEN YEAR("Lent") = 2031 THEN "Fine" END)) FROM t WHERE "Reader" = 'Ada Quill';""")
FEWER = "Set few conditions."
UNWORKABLE = "Use only the table's columns and the question's figures, and keep it simple."

TABLE = _taught("""Reply with the number of the table that the question is about.
1. Boats: Name; Length; Owner|2. Crew pay: Week; Ada; Tom|Question: What has Tom earned on the boat so far? => 2
1. Bestand: Ware; Menge|2. Verkauf: Monat; Obst; Brot|3. Lohn: Name; Betrag|Question: What is the stock worth? => 1""")

CHART = _taught("""Answer with a value or a name from the chart, or with the calculation that gives the answer. Never \
work it out. If the chart cannot answer, write none.
Chart: Ferry passengers|Quay: Summer 82; Winter 31|Town: Summer 47; Winter 58|Island: Summer 63; Winter 12|\
Summer (green): highest 82 (Quay), lowest 47 (Town)|Winter (grey): highest 58 (Town), lowest 12 (Island)|\
Question: What does the silver bar stand for? => "Winter"
Which place is the busiest in winter? => highest("Label", max("Value", "Series" == "Winter"))
Which season has the shortest bar? => lowest("Series", min("Value"))
Where is the gap between the seasons smallest? => lowest("Label", difference(max("Value"), min("Value")))
What is the lowest green bar? => 47
What colour is summer? => "green"
How many bars are under 50? => count("Value" < 50)
Is Quay busier than Town in summer? => 82 > 47
Add up the two smallest bars => sum(12, 31)
What is the average in winter? => average("Value", "Series" == "Winter")
What is the ratio of Quay to Island in summer? => 82 / 63
How many more go to Town than to Island in winter? => difference(58, 12)
What share of passengers went to the island in summer? => 63""")

ACCOUNTS = _taught("""Write the one calculation that answers the question, with figures from the extracts. Never work \
it out. Functions: + - * /, sum, average, min, max, difference, change(old, new), percent_change(old, new), \
share(part, whole). If there is nothing to calculate, write none.
Table: Mill accounts|Flour: 2031 $ 840; 2030 $ 700|Bran: 2031 60; 2030 75|Total: 2031 900; 2030 775||\
Question: What was the change in bran in 2031 from 2030? => change(75, 60)
Question: By what percentage did flour grow? => percent_change(700, 840)
Question: What is the average of flour for 2030 and 2031? => average(700, 840)
Question: What proportion of the total was bran in 2030? => share(75, 775)
Question: What is the difference between flour and bran in 2031? => difference(840, 60)
Question: What is the ratio of flour to bran in 2030? => 700 / 75
Question: How far apart are flour and bran over both years? => difference(sum(700, 840), sum(75, 60))
Question: What was the change in the total between 2030 and 2031? => change(775, 900)""")

AMOUNTS = _taught("""Solve the problem step by step, briefly. Write out each equation. Mind every tier, cap and minimum.
Document: Club book|Mooring costs $9 a night, but no more than $120 in all.|The first 10 hours of repairs cost $30 \
each, and further hours $20. Members get 5% off.|Rope is 40 cents a metre for less than 50 metres, and 30 cents a \
metre for 50 metres or more.||Question: What do 16 nights cost? => \
16 nights cost 16 * 9 = 144.|144 is more than the cap of 120, so the cap applies.|Answer: 120
Question: What does a member pay for 14 hours of repairs? => The first 10 hours cost 10 * 30 = 300.|The other \
14 - 10 = 4 hours cost 4 * 20 = 80.|Together that is 300 + 80 = 380.|The discount is 380 * 5% = 19, which leaves \
380 - 19 = 361.|Answer: 361
Question: What does a locker cost for 3 weeks? => No price is given for lockers.|Answer: none
Question: Was kosten 35 Meter Seil? => \
35 is less than 50, so the price is 0.40 a metre.|The rope costs 35 * 0.40 = 14.|Answer: 14""")

DEADLINES = _taught("""Answer in a sentence or two. Then write the calculation: after(date, period), before(date, \
period), term_end(start, period), month_end(date), next_working_day(date). If no date is given to count from, write \
none.
Document: Club book|A berth is let for two years commencing on 1 May 2030. Notice must be given at least six weeks \
before it ends.|Bills are due within ten working days of receipt. Membership ends one month after the member resigns.|\
A locker may be given up on 14 days' notice, to the end of a month.||Question: I want to be out on 9 June 2031. When \
must I resign? => To be out on 9 June 2031, you must resign one month before, by 9 May 2031.|\
before("9 June 2031", "1 month")
Question: What is the last day to give notice on the berth? => Two years from 1 May 2030 end on 30 April 2032. Notice \
is due six weeks before that, by 19 March 2032.|before(term_end("1 May 2030", "2 years"), "6 weeks")
Question: When are bills due? => It depends on when they are received.|none
Question: I give notice on my locker today. When does it end? => \
It ends with the month in which 14 days from today run out.|month_end(after(today, "14 days"))
Question: On what day does the berth end? => \
Two years from 1 May 2030 end on 30 April 2032.|term_end("1 May 2030", "2 years")
Question: I got a bill on 3 March 2031. What is the last day to pay? => \
You have ten working days after 3 March 2031, so until 17 March 2031.|after("3 March 2031", "10 working days")""")

WANTED = _taught("""Do not answer. Say whether the answer will be a date, a number or a text.
What is the last day to enter the race? => The answer is a date
What do I get back for 6 nights? => The answer is a number
I am 70. Can I hire a boat for 3 days? => The answer is a text
Ich segle am 4. Mai. Bis wann muss ich buchen? => The answer is a date
It was due on 2 May and came on 9 May. What is the fine? => The answer is a number
What happens if I pay 10 days late? => The answer is a text
I mean to sail on 4 May. When must I tell the club? => The answer is a date
How long does a berth last? => The answer is a number""")

SECOND_LOOK = _taught("""Reply Same if what was worked out is exactly what the question asks for. Reply Different if \
it lacks a condition, has a wrong one, or is another kind of figure.
Question: How much did we charge for Law books?|Worked out: the total Fine where Shelf is Law => Same
Question: How many books are not back?|Worked out: the number of rows where Returned is Yes => Different
Question: What do damaged books cost us?|Worked out: the total Fine => Different
Question: Wie viele Bücher fehlen noch?|Worked out: the number of rows where Returned is No => Same
Question: How many loans in 2030?|Worked out: the number of rows where Lent is in or after 2030 => Different
Question: Who borrows most?|Worked out: the Reader with the highest number of rows => Same""")

WAY = _taught("""Is the date that the question asks for earlier or later than the known date?
A boat is returned a week after it is hired.|Question: I hire it on 2 May. When is it due?|Known: 2 May => Later
A boat is returned a week after it is hired.|Question: It is due on 9 May. When was it hired?|Known: 9 May => Earlier
Book a month before the feast.|Question: The feast is on 4 July. When do I book?|Known: 4 July => Earlier
Book a month before the feast.|Question: I book on 4 July. How soon can we feast?|Known: 4 July => Later""")

COUNTING = _taught("""Is the period Plain, or has it a Special way of counting, such as a fixed end day or a day that \
moves?
A boat must be returned within a week after it is hired. => Plain
Either side may leave on two months' notice, expiring on the last day of a quarter. => Special
Bills are due in 20 days. If that is a Sunday, they are due on the Monday. => Special
Entries must be sent at least ten days before the race. => Plain
The trial lasts three weeks, starting with the day of joining. => Special""")

VOID = _taught("""These are remarks in a table. Does any say that an entry is void, wrong, repeated or not to be \
counted?
Back; Out; by post => No
Done; Cancelled => Yes
ask Tom; same as above, entered twice => Yes
Law; Art; late => No""")

LIMIT = _taught("""Is the figure the most that the answer can be, the least that it can be, or something other?
Fines are 2 crowns a day and stop at 30 crowns.|Question: What is my fine?|Figure: 30 crowns => Most
Oars cost 4 crowns, and sails 7 crowns.|Question: What do six oars cost?|Figure: 7 crowns => Other
We charge 3% or 5 crowns, whichever is greater.|Question: What is the charge?|Figure: 5 crowns => Least""")


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _any(texts: Iterable[str]) -> str:
    """Every character but letters and digits is escaped, so that no heading or value can add a rule."""
    spelled = ("".join(c if c.isascii() and c.isalnum() else f"\\U{ord(c):08X}" for c in text) for text in texts)
    return "(" + " | ".join(f'"{text}"' for text in dict.fromkeys(spelled)) + ")"


def _figures(numbers: Iterable[str]) -> str:
    """With and without commas. A model that is refused its own spelling takes some other number."""
    parts = [one.partition(".") for one in numbers]
    grouped = [f"{int(whole):,}{point}{rest}" for whole, point, rest in parts if whole.lstrip("-")[3:].isdecimal()]
    return _any([*map("".join, parts), *grouped])


def chart_grammar(columns: Mapping[str, list[str]], numbers: list[str], others: list[str]) -> str:
    """`columns` has the texts that each may be compared with, and `others` the replies that are no query."""
    *names, value = map(quoted, columns)
    tests = [f"{_any([value])} (same | order) number"]
    for name, values in zip(names, columns.values(), strict=False):
        own = f"({_any(map(quoted, [*values, '']))} | number)"
        tests.append(f'{_any([name])} (same {own} | order number | " in [" {own} (", " {own}){{1,11}} "]")')
    return f"""root ::= query {f"| {_any(others)}" * bool(others)}
query ::= result (order result)? | ranking | "each(" key ", " result (order number)? ")"
ranking ::= ("highest(" | "lowest(") key ", " result (", " [1-9] [0-9]?)? ")"
result ::= term (sign term){{0,3}}
term ::= one | number | pair "(" (one | number) ", " (one | number) ")" | many
many ::= ("min(" | "max(" | "sum(" | "average(") (one | number) (", " (one | number)){{1,11}} ")"
pair ::= "change" | "percent_change" | "difference" | "share"
one ::= "count(" (condition where)? ")" | ("get(" | "distinct(") (key | {_any([value])}) where ")" | measured
measured ::= ("sum" | "average" | "median" | "min" | "max") "(" {_any([value])} where ")"
key ::= {_any(names or [value])}
where ::= (", " condition){{0,4}}
condition ::= test ((" or " | " and ") test)?
test ::= {" | ".join(tests)}
number ::= {_figures([*numbers, "100"])}
sign ::= " + " | " - " | " * " | " / "
order ::= " > " | " >= " | " < " | " <= "
same ::= " == " | " != "
"""


def accounts_grammar(numbers: Sequence[str]) -> str:
    return f"""root ::= result | "{NONE}"
result ::= term ((" + " | " - " | " * " | " / ") term){{0,9}}
term ::= {_figures(numbers)} | "(" result ")" | pair "(" result ", " result ")" | many "(" result (", " result){{1,11}}\
 ")"
pair ::= "change" | "percent_change" | "difference" | "share"
many ::= "sum" | "average" | "min" | "max"
"""


def deadline_grammar(dates: Sequence[str], periods: Sequence[str]) -> str:
    return f"""root ::= [^\\n(]{{8,320}} "\\n" (moved | "{NONE}")
moved ::= shift | ("month_end(" | "next_working_day(") shift ")"
shift ::= ("after(" | "before(" | "term_end(") (date | "month_end(" date ")" {"| moved" * (len({*periods}) > 1)}) \
", " period ")"
date ::= {_any(dates)}
period ::= {_any(map(quoted, periods))}
"""
