"""Invented sheets and clauses, as untidy as people keep them, with model-written questions. They are tuning data."""

import random
from datetime import date, timedelta

import openpyxl

_random = random.Random(7)
CLAIMS = [
    (
        date(2025, 1, 1) + timedelta(_random.randrange(365)),
        _random.choice(["Asha Verma", "Piet Dekker", "Lucia Ferro", "Noor Haddad"]),
        _random.choice(["Travel", "Meals", "Hotels", "Office supplies"]),
        _random.randrange(500, 60000) / 100,
        _random.choice(["Y", "Y", "N"]),
    )
    for _ in range(120)
]
BOOKS = {
    "claims.xlsx": {
        "2025": [
            ["Expense claims 2025"],
            ["Exported from the ledger"],
            [],
            ["Submitted", "Employee", "Category", "Cost (EUR)", "Approved?"],
            *CLAIMS,
            [None, None, "TOTAL", round(sum(row[3] for row in CLAIMS), 2)],
        ]
    },
    "renovation.xlsx": {
        "Costs": [
            ["14 Mill Lane: renovation"],
            [],
            ["Item", "Supplier", "Budget", "Actual", "Paid"],
            ["KITCHEN"],
            ["Units", "Howarth", 4200, 4650, "yes"],
            ["Worktop", "Stone & Co", 1500, 1380, "yes"],
            ["Plumbing", "J Birch", 800, 1120, "no"],
            ["Kitchen subtotal", None, "=SUM(C5:C7)", "=SUM(D5:D7)"],
            [],
            ["BATHROOM"],
            ["Suite", "Howarth", 1900, 1900, "yes"],
            ["Tiles", "Stone & Co", 650, 815.5, "no"],
            ["Plumbing", "J Birch", 1100, 990, "no"],
            ["Bathroom subtotal", None, "=SUM(C11:C13)", "=SUM(D11:D13)"],
            [],
            ["GARDEN"],
            ["Fence", "Oakleys", 700, 640, "yes"],
            ["Turf", "Oakleys", 300, 355, "Yes"],
            ["Garden subtotal", None, "=SUM(C17:C18)", "=SUM(D17:D18)"],
            [],
            ["Whole project", None, "=C8+C14+C19", "=D8+D14+D19"],
            [],
            ["Note: the skip is not included, as the neighbours shared it."],
        ]
    },
    "shops.xlsx": {
        "Takings": [
            ["Takings by shop (£)"],
            ["Area", "Shop", "Jan", "Feb", "Mar", "Apr", "Total"],
            ["North", "Leeds", 5100, 4800, 6150, 5900, 21950],
            [None, "York", 3200, 3350, 3900, 4100, 14550],
            [None, "Hull", 2100, 1950, 2400, 2250, 8700],
            ["South", "Bath", 4400, 4700, 5200, 6300, 20600],
            [None, "Poole", 1800, "closed", 2050, 2600, 6450],
            ["All shops", None, 16600, 14800, 19700, 21150, 72250],
        ]
    },
    "stock.xlsx": {
        "Stock": [
            ["SKU", "Description", "Location", "Qty on hand", "Reorder level", "Unit cost", "Notes"],
            ["A-101", "Hex bolt M8", "Bay 1", 420, 200, 0.12],
            ["A-102", "Hex bolt M10", "Bay 1", 90, 150, 0.18, "on order"],
            ["B-210", "Hinge, brass", "Bay 2", 35, 40, 2.4],
            ["B-211", "Hinge, steel", "bay 2", 64, 40, 1.1],
            ["C-330", "Wood glue 1L", "Bay 3", 0, 10, 6.75, "supplier late"],
            ["C-331", "Varnish 2.5L", "Bay 3", 12, 6, 21.5],
            ["D-400", "Sandpaper pack", "Bay 2", 55, 25, 3.2],
        ]
    },
    "hours.xlsx": {
        month: [["Date", "Client", "Task", "Hours", "Rate", "Billable"], *rows]
        for month, rows in {
            "March": [
                (date(2025, 3, 3), "Orla Ltd", "Audit", 7.5, 80, "Yes"),
                (date(2025, 3, 4), "Fenwick", "Payroll", 3.25, 60, "Yes"),
                (date(2025, 3, 18), "Orla Ltd", "Travel", 2, 40, "No"),
                (date(2025, 3, 25), "Brandt", "Audit", 6, 80, "Yes"),
            ],
            "April": [
                (date(2025, 4, 1), "Fenwick", "Payroll", 4.5, 60, "Yes"),
                (date(2025, 4, 9), "Orla Ltd", "Audit", 8, 80, "Yes"),
                (date(2025, 4, 22), "Brandt", "Training", 1.5, 50, "No"),
            ],
        }.items()
    },
}
TEXTS = {
    "bank.csv": """Account:,Current 40-11-62
Period:,01/05/2025 to 30/06/2025

Date,Description,Paid out,Paid in,Balance
01/05/2025,Opening balance,,,"1,200.00"
02/05/2025,TESCO STORES 2231,54.20,,"1,145.80"
06/05/2025,DD BRITISH GAS,88.00,,"1,057.80"
15/05/2025,TESCO EXPRESS,12.75,,"1,045.05"
28/05/2025,SALARY NORLAND,,"2,150.00","3,195.05"
01/06/2025,SO RENT,950.00,,"2,245.05"
06/06/2025,DD BRITISH GAS,88.00,,"2,157.05"
14/06/2025,TESCO STORES 2231,71.10,,"2,085.95"
19/06/2025,REFUND ARGOS,,35.99,"2,121.94"
27/06/2025,SALARY NORLAND,,"2,150.00","4,271.94"
""",
    "receivables.csv": """Invoice,Customer,Issued,Due,Amount,Currency,Status
1041,Kestrel GmbH,2025-01-14,2025-02-13,2400.00,EUR,Paid
1042,Marlow Inc,2025-01-30,2025-03-01,1850.00,USD,Overdue
1043,Kestrel GmbH,2025-02-11,2025-03-13,960.00,EUR,Overdue
1044,Dunn & Sons,2025-02-27,2025-03-29,3100.00,GBP,paid
1045,Marlow Inc,2025-03-12,2025-04-11,725.50,USD,Open
CN-07,Kestrel GmbH,2025-03-20,,-200.00,EUR,Credit note
1046,Dunn & Sons,2025-04-02,2025-05-02,1275.00,GBP,Open
1047,Vidal SA,2025-04-15,2025-05-15,5400.00,EUR,Void
""",
    "verein.csv": """Name;Abteilung;Eintritt;Beitrag;Bezahlt
Anke Sommer;Tennis;14.03.2019;240,00 €;ja
Bernd Kühn;Rudern;01.09.2021;1.180,50 €;nein
Cem Aydin;Tennis;23.01.2023;240,00 €;nein
Dora Weiß;Schach;05.06.2023;60,00 €;ja
Emil Roth;Rudern;17.11.2020;310,00 €;ja
Summe;;;2.030,50 €;
""",
    "party.csv": """Family,Adults,Children,RSVP,Diet,Table
Okafor,2,3,Accepted,,1
Lindqvist,2,0,Declined,,
Marsh,1,1,Accepted,Vegetarian,2
Ito,2,2,,,
Baptiste,2,1,accepted,Vegan,2
Novak,1,0,Declined,,
Quinn,2,0,Accepted,Vegetarian,1
""",
    "handbook.md": """# Staff handbook

## 4. Travel

4.1 Driving your own car on business is reimbursed at 45p per mile for the first 100 miles of a trip, and at 25p per \
mile after that.

4.2 Meals on a trip are reimbursed at £32 per day, up to a maximum of £200 per trip. Alcohol is not reimbursed.

4.3 Claims must be submitted within 30 days of the end of the trip.

## 5. Overtime

The basic rate is £18 per hour. Hours over 40 in a week are paid at 1.5 times the basic rate.

## 9. Redundancy

An employee who is made redundant receives two weeks' pay for each complete year of service, with a minimum of 4 \
weeks and a maximum of 26 weeks.

## 10. Leaving

During probation, either side may give one week's notice. After probation, you must give two months' written notice.
""",
    "supply.txt": """SUPPLY AGREEMENT

This Supply Agreement is made as of March 15, 2023 (the "Effective Date") between Harlan Foods, Inc. ("Buyer") and \
Pryce Packaging LLC ("Supplier").

1. Prices. Cartons cost $0.80 each for orders of up to 4,999 units, $0.70 each for orders of 5,000 to 19,999 units, \
and $0.62 each for orders of 20,000 units or more. The price for the order's size applies to every unit.

2. Payment. Invoices are due forty-five (45) days after the invoice date. Overdue amounts bear interest of 1.5% per \
month. Buyer may deduct 2% if it pays within ten (10) days.

3. Delay. For each day that a delivery is late, Supplier shall pay $250, not to exceed $5,000 per order.

4. Inspection. Buyer must report defects within five (5) business days after delivery.

5. Term. This Agreement begins on the Effective Date and continues for three (3) years. It renews for one year at a \
time unless either party gives written notice at least ninety (90) days before the end of the term.

6. Cancellation. If Buyer cancels an order, it shall pay a fee of 8% of the order's value or $500, whichever is greater.
""",
    "mietvertrag.txt": """Mietvertrag

§ 1 Miete. Die Kaltmiete beträgt monatlich 840 Euro. Für Nebenkosten sind monatlich 190 Euro zu zahlen.

§ 2 Kaution. Die Kaution beträgt drei Kaltmieten.

§ 3 Mängel. Mängel sind innerhalb von 14 Tagen nach der Übergabe anzuzeigen.
""",
}


def _claimed(test):
    return round(sum(row[3] for row in CLAIMS if test(row)), 2)


# The file that is chosen, the question, and what is right. An earlier question stands before a bar.
QUESTIONS = [
    ("claims.xlsx", "How much did Piet spend on meals?", _claimed(lambda row: row[1:3] == ("Piet Dekker", "Meals"))),
    ("claims.xlsx", "how many claims haven't been approved yet", sum(row[4] == "N" for row in CLAIMS)),
    ("claims.xlsx", "What was claimed in Q2?", _claimed(lambda row: 4 <= row[0].month <= 6)),
    ("claims.xlsx", "What did hotels cost in total?|And travel?", _claimed(lambda row: row[2] == "Travel")),
    ("claims.xlsx", "¿Cuánto gastó Lucia en hoteles?", _claimed(lambda row: row[1:3] == ("Lucia Ferro", "Hotels"))),
    ("renovation.xlsx", "What did the bathroom actually cost?", 3705.5),
    ("renovation.xlsx", "How far over budget are we overall?", 700.5),
    ("renovation.xlsx", "How much do we still owe J Birch?", 2110),
    ("renovation.xlsx", "How many items went over budget?", 4),
    ("shops.xlsx", "What did the North take in March?", 12450),
    ("shops.xlsx", "What were Bath's takings for the first quarter?", 14300),
    ("shops.xlsx", "Which shop did best in April?", "Bath"),
    ("shops.xlsx", "By what percentage did York's takings rise from January to April?", 28.13),
    ("stock.xlsx", "What is our stock worth in total?", 655),
    ("stock.xlsx", "How many products are below their reorder level?", 3),
    ("stock.xlsx", "How many hinges do we have?", 99),
    ("hours.xlsx", "How many hours did I work for Orla altogether?", 17.5),
    ("hours.xlsx", "What can I bill for April?", 910),
    ("bank.csv", "How much did I spend at Tesco?", 138.05),
    ("bank.csv", "How much came in during June?", 2185.99),
    ("bank.csv", "What was my biggest payment?", 950),
    ("receivables.csv", "What have we invoiced Kestrel, net of credit notes?", 3160),
    ("receivables.csv", "How many invoices are unpaid?", 4),
    ("receivables.csv", "Total of the USD invoices?", 2575.5),
    ("verein.csv", "Wie viel Beitrag ist noch nicht bezahlt?", 1420.5),
    ("verein.csv", "How many members joined in 2023?", 2),
    ("party.csv", "How many people are coming, including children?", 12),
    ("party.csv", "How many families haven't replied?", 1),
    ("handbook.md", "I drove 260 miles to a client and back. What can I claim?", 85),
    ("handbook.md", "How much do I get for meals on an 8-day trip?", 200),
    ("handbook.md", "My trip ended on 12 May 2025. What's the last day to put in my claim?", "11 June 2025"),
    ("handbook.md", "I worked 46 hours last week. What is my pay?", 882),
    ("handbook.md", "How many weeks of redundancy pay do I get after 15 years?", 26),
    ("handbook.md", "I'm past probation and want to leave on 31 August 2025. When must I give notice?", "30 June 2025"),
    ("supply.txt", "What would an order of 12,000 cartons cost?", 8400),
    ("supply.txt", "An invoice is dated June 20, 2024. When is it due?", "4 August 2024"),
    ("supply.txt", "We paid a $12,000 invoice 3 months late. How much interest do we owe?", 540),
    ("supply.txt", "A delivery was 12 days late. What does Pryce owe us?", 3000),
    ("supply.txt", "The goods came on Thursday 6 March 2025. By when do we have to report defects?", "13 March 2025"),
    ("supply.txt", "What is the last day to give notice to stop the renewal?", "14 December 2025"),
    ("supply.txt", "What is the fee for cancelling a $4,000 order?", 500),
    ("mietvertrag.txt", "Wie hoch ist die Kaution in Euro?", 2520),
    ("mietvertrag.txt", "Die Übergabe war am 25. April 2025. Bis wann muss ich Mängel anzeigen?", "9 May 2025"),
    ("mietvertrag.txt", "Was zahle ich im Jahr mit Nebenkosten?", 12360),
]


def write(folder):
    for name, text in TEXTS.items():
        (folder / name).write_text(text, encoding="utf-8")
    for name, sheets in BOOKS.items():
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(folder / name)
