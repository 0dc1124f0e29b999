"""The half that engine/calculate was developed on. Invented documents, with model-written questions."""

import random
from datetime import date, timedelta

from tests.benchmarks.calculate.papers import having, mean, ranked, total

_random = random.Random(1)
_PRICES = {"Desk": 240.0, "Chair": 85.5, "Lamp": 32.25, "Shelf": 120.0}
ORDERS = [
    {
        "Order ID": f"SO-{1000 + number}",
        "Date": date(2024, 1, 1) + timedelta(_random.randrange(540)),
        "Customer": _random.choice(["Brindle Ltd", "Okoro & Sons", "Vantry GmbH", "Pellam Inc", "Sayle Partners"]),
        "Region": _random.choice(["North", "South", "East", "West"]),
        "Product": (product := _random.choice(list(_PRICES))),
        "Units": (units := _random.randint(1, 12)),
        "Amount": units * _PRICES[product],
        "Status": _random.choice(["Paid", "Paid", "Overdue", "Cancelled"]),
    }
    for number in range(300)
]
_NAMES = [
    f"{a} {b}" for a in ("Ines", "Tomas", "Keiko", "Ravi", "Odile", "Bram") for b in ("Hale", "Muir", "Ortiz", "Sen")
]
STAFF = [
    {
        "Name": name,
        "Department": _random.choice(["Finance", "Legal", "Logistics"]),
        "Gender": _random.choice("FM"),
        "Age": _random.randint(22, 63),
        "Salary": _random.randrange(30000, 90000, 50),
        "Remote": _random.choice(["Yes", "No"]),
    }
    for name in _NAMES
]
FILES = {
    "orders.csv": ORDERS,
    "staff.xlsx": STAFF,
    "tools.csv": "Tool,Price\nMallet,£14.50\nChisel,£9.20\nPlane,£61.00\n",
    "lease.txt": "Workshop lease\n\n1. The lease begins on 1 April 2025 and ends on 31 March 2028.\n\n"
    "2. The rent is £1,150 per month.\n\n3. The tenant may renew the lease by giving written notice at least three "
    "months before the end of the lease.\n\n4. The landlord must return the deposit within 21 days after the tenant "
    "moves out.\n",
    "software.txt": "Software agreement\n\n1. This agreement is made on 15 June 2025 (the “Effective Date”).\n\n"
    "2. This agreement runs for two years from the Effective Date.\n\n3. The subscription fee is $18 per user per "
    "month.\n\n4. Invoices are payable within thirty (30) days of receipt.\n\n5. Training is charged at $95 per "
    "hour.\n\n6. Either party may prevent renewal by notice given 60 days before the expiry of this agreement.\n",
}


def _amount(rows):
    return total(rows, "Amount")


# Each question with what its answer has to hold. None: it must not be calculated.
QUESTIONS = [
    ("How many orders are overdue?", len(having(ORDERS, Status="Overdue"))),
    ("What is the total amount for the North region?", _amount(having(ORDERS, Region="North"))),
    (
        "how many units of chairs did we sell in 2024",
        total([r for r in having(ORDERS, Product="Chair") if r["Date"].year == 2024], "Units"),
    ),
    ("What's the average amount of paid orders?", mean(having(ORDERS, Status="Paid"), "Amount")),
    ("Which customer has the highest total amount?", ranked(ORDERS, "Customer", _amount)[0]),
    ("Which region had the most orders?", ranked(ORDERS, "Region", len)[0]),
    ("How many orders were over 1,000?", sum(r["Amount"] > 1000 for r in ORDERS)),
    (
        "How many orders had at least 10 units and were not cancelled?",
        sum(r["Units"] >= 10 and r["Status"] != "Cancelled" for r in ORDERS),
    ),
    (
        "How much does Brindle owe us on overdue orders?",
        _amount(having(ORDERS, Customer="Brindle Ltd", Status="Overdue")),
    ),
    (
        "What is the difference in total amount between East and West?",
        abs(_amount(having(ORDERS, Region="East")) - _amount(having(ORDERS, Region="West"))),
    ),
    ("What percentage of orders were cancelled?", len(having(ORDERS, Status="Cancelled")) / 3),
    ("Total amount in March 2025?", _amount([r for r in ORDERS if (r["Date"].year, r["Date"].month) == (2025, 3)])),
    ("Which month had the highest total amount?", ranked(ORDERS, lambda r: f"{r['Date']:%B %Y}", _amount)[0]),
    ("Top 3 products by total units", ranked(ORDERS, "Product", lambda rows: total(rows, "Units"))[:3]),
    ("How many different customers are there?", 5),
    (
        "How many orders were placed between 1 February 2024 and 15 April 2024?",
        sum(date(2024, 2, 1) <= r["Date"] <= date(2024, 4, 15) for r in ORDERS),
    ),
    ("Who has the highest salary?", max(STAFF, key=lambda r: r["Salary"])["Name"]),
    (
        "What is the average salary per department?",
        [mean(having(STAFF, Department=d), "Salary") for d in ("Finance", "Legal", "Logistics")],
    ),
    ("How many people work in Legal?", len(having(STAFF, Department="Legal"))),
    ("How many women are on the staff?", len(having(STAFF, Gender="F"))),
    ("How many staff are remote?", len(having(STAFF, Remote="Yes"))),
    ("What is the average salary of staff older than 50?", mean([r for r in STAFF if r["Age"] > 50], "Salary")),
    ("Which staff have a salary above 80,000?", [r["Name"] for r in STAFF if r["Salary"] > 80000]),
    ("Who is the youngest in Finance?", min(having(STAFF, Department="Finance"), key=lambda r: r["Age"])["Name"]),
    ("How much do 6 chisels cost?", 55.2),
    ("What is the last day to give notice to renew the lease?", "31 December 2027"),
    ("The tenant moves out on 10 May 2026. When must the deposit be returned?", "31 May 2026"),
    ("I received an invoice on 20 January 2026. When is it payable?", "19 February 2026"),
    ("When does the software agreement end?", "15 June 2027"),
    ("By what date must notice be given to prevent renewal of the software agreement?", "16 April 2027"),
    ("How much is the rent for 18 months?", 20700),
    ("What would 14 hours of training cost?", 1330),
    ("What is the total subscription fee for 25 users for one year?", 5400),
    ("How much is the rent?", None),
    ("How many days does the landlord have to return the deposit?", None),
    ("When are invoices payable?", None),
]
