"""The half that was written after engine/calculate was finished. Invented documents, with model-written questions."""

import random
from datetime import date, timedelta

from tests.benchmarks.calculate.papers import having, mean, ranked, total

_random = random.Random(7)
CLAIMS = [
    {
        "Submitted": date(2025, 1, 1) + timedelta(_random.randrange(365)),
        "Employee": _random.choice(["Asha Verma", "Piet Dekker", "Lucia Ferro", "Noor Haddad"]),
        "Category": _random.choice(["Travel", "Meals", "Hotels", "Office supplies"]),
        "Cost (EUR)": _random.randrange(500, 60000) / 100,
        "Approved": _random.choice(["Yes", "Yes", "No"]),
    }
    for _ in range(420)
]
TICKETS = [
    {
        "Ticket no": f"T{5000 + number}",
        "Priority": _random.choice(["High", "Medium", "Low"]),
        "State": _random.choice(["Open", "Closed", "Closed", "On hold"]),
        "Team": _random.choice(["Network", "Desktop", "Payroll"]),
        "Hours spent": _random.randint(1, 60) / 2,
    }
    for number in range(150)
]
BUDGET = [
    {"Department": name, **{f"Q{quarter}": _random.randrange(10, 90) * 500 for quarter in range(1, 5)}}
    for name in ("Marketing", "Research", "Facilities", "Support")
]
_FARMS = (
    "Ashby Birkett Coldwell Dunmore Eastleigh Foxhole Garsdale Hythe Ickworth Jevington Kelso Lydgate Marden Norcott"
)
FARMS = [
    {
        "Farm": name,
        "County": _random.choice(["Kent", "Devon", "Fife"]),
        "Hectares": _random.randint(20, 400),
        "Cattle": _random.randint(0, 300),
    }
    for name in _FARMS.split()
]
FILES = {
    "expense claims.xlsx": CLAIMS,
    "helpdesk.csv": TICKETS,
    "budget.xlsx": BUDGET,
    "survey.md": "# Farm survey\n\nThe farms that took part are below.\n\n"
    "| Farm | County | Hectares | Cattle |\n|---|---|---|---|\n"
    + "".join(f"| {' | '.join(map(str, row.values()))} |\n" for row in FARMS),
    "employment.md": (
        "# Contract of employment\n\n## Start\n\nYour employment commences on 3 March 2025.\n\n## Probation\n\nYour"
        " probation lasts six months from the start of your employment.\n\n## Resigning\n\nYou may resign by "
        "giving four weeks' notice.\n\n## Overtime\n\nOvertime is paid at €27.50 per hour.\n\n## Mileage\n\nWe "
        "reimburse €0.35 for each kilometre that you drive for work.\n"
    ),
    "catering.md": (
        "# Catering contract\n\n## Event\n\nThe event takes place on 19 September 2026.\n\n## Price\n\nDinner costs"
        " £42 per guest. The client expects 120 guests.\n\n## Numbers\n\nFinal numbers must be confirmed no "
        "later than ten days before the event.\n\n## Complaints\n\nA complaint must be made within 5 business "
        "days of delivery.\n"
    ),
    "storage.md": (
        "# Storage agreement\n\n## Term\n\nThis agreement expires on 30 November 2027.\n\n## Cancelling\n\nThe "
        "customer may cancel the automatic renewal by writing to us not less than ninety (90) days prior to"
        " the expiration of this agreement.\n\n## Charges\n\nStorage costs $3.20 per pallet per week.\n"
    ),
}


def _cost(rows):
    return total(rows, "Cost (EUR)")


def _year(row):
    return sum(row[f"Q{quarter}"] for quarter in range(1, 5))


QUESTIONS = [
    ("What did hotels cost in total?", _cost(having(CLAIMS, Category="Hotels"))),
    ("How much did Piet Dekker claim for meals?", _cost(having(CLAIMS, Employee="Piet Dekker", Category="Meals"))),
    ("How many claims were not approved?", len(having(CLAIMS, Approved="No"))),
    ("average cost of a travel claim", mean(having(CLAIMS, Category="Travel"), "Cost (EUR)")),
    ("Which employee submitted the most claims?", ranked(CLAIMS, "Employee", len)[0]),
    ("Which category did we spend the least on?", ranked(CLAIMS, "Category", _cost)[-1]),
    ("How many claims were for more than €500?", sum(row["Cost (EUR)"] > 500 for row in CLAIMS)),
    (
        "What is the total cost of claims submitted before July 2025?",
        _cost([r for r in CLAIMS if r["Submitted"].month < 7]),
    ),
    (
        "Break down the total cost by category.",
        [_cost(having(CLAIMS, Category=one)) for one in ranked(CLAIMS, "Category", len)],
    ),
    (
        "What did Noor's claims add up to in October?",
        _cost([r for r in having(CLAIMS, Employee="Noor Haddad") if r["Submitted"].month == 10]),
    ),
    ("How many high priority tickets are still open?", len(having(TICKETS, Priority="High", State="Open"))),
    (
        "How many hours has the Network team spent on closed tickets?",
        total(having(TICKETS, Team="Network", State="Closed"), "Hours spent"),
    ),
    ("What proportion of tickets are on hold?", len(having(TICKETS, State="On hold")) / 1.5),
    (
        "Which team has the lowest average hours spent?",
        ranked(TICKETS, "Team", lambda rows: mean(rows, "Hours spent"))[-1],
    ),
    ("How many tickets took under 5 hours?", sum(row["Hours spent"] < 5 for row in TICKETS)),
    ("Count the tickets for each priority", [len(having(TICKETS, Priority=one)) for one in ("High", "Medium", "Low")]),
    ("What is the total Q3 budget?", total(BUDGET, "Q3")),
    ("What is Research's total budget for the year?", _year(BUDGET[1])),
    ("Which department has the biggest budget in Q2?", max(BUDGET, key=lambda row: row["Q2"])["Department"]),
    ("What's the difference between Marketing and Support in Q1?", abs(BUDGET[0]["Q1"] - BUDGET[3]["Q1"])),
    ("How many farms are in Devon?", len(having(FARMS, County="Devon"))),
    ("How many cattle are there in Kent altogether?", total(having(FARMS, County="Kent"), "Cattle")),
    ("Which farm is the largest?", max(FARMS, key=lambda row: row["Hectares"])["Farm"]),
    ("List the farms with more than 250 hectares.", [row["Farm"] for row in FARMS if row["Hectares"] > 250]),
    ("On what date does my probation end?", "3 September 2025"),
    ("If I resign on 2 February 2026, what is my last day?", "2 March 2026"),
    ("What is the deadline for confirming final numbers?", "9 September 2026"),
    ("Delivery was on 21 September 2026. By when must I make a complaint?", "28 September 2026"),
    ("What's the latest date I can cancel the automatic renewal of the storage agreement?", "1 September 2027"),
    ("How much will I be paid for 12 hours of overtime?", 330),
    ("I drove 240 km for work. How much do I get back?", 84),
    ("What is the total price of dinner for all the guests?", 5040),
    ("What does it cost to store 15 pallets for 8 weeks?", 384),
    ("How much does dinner cost per guest?", None),
    ("How many guests does the client expect?", None),
    ("When does the storage agreement expire?", None),
    ("How much notice do I have to give to resign?", None),
]
