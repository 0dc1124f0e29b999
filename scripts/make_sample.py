"""Typesets the sample document that ships with the app."""

from pathlib import Path

import pymupdf

STYLE = """
body { font-family: serif; font-size: 11.5pt; line-height: 1.4; }
h1 { font-family: sans-serif; font-size: 21pt; margin-bottom: 4pt; }
h2 { font-family: sans-serif; font-size: 13pt; margin: 16pt 0 4pt; }
p { margin: 0 0 8pt; }
table { border-collapse: collapse; margin-bottom: 10pt; }
td, th { padding: 3pt 34pt 3pt 0; text-align: left; border-bottom: 0.5pt solid #999; }
"""
PAGES = (
    """
<h1>Lease of 14 Harbour Lane</h1>
<p><i>A sample for trying Stackroom. The companies and the premises are invented.</i></p>
<h2>1. Parties and premises</h2>
<p>This lease is made on 12 November 2026 between Tidewater Estates Limited (the landlord) and Juniper Bindery Limited
(the tenant). The premises are the ground floor and cellar of 14 Harbour Lane, about 185 square metres in all. The
tenant may use them as a bookbinding workshop and shop, and for nothing else.</p>
<h2>2. Term</h2>
<p>The lease begins on 1 January 2027 and ends on 31 December 2029. The tenant may end the lease early by giving the
landlord four months' written notice. That notice cannot be given during the first year. The landlord may end the lease
only if the rent is more than 45 days late.</p>
<h2>3. Rent and charges</h2>
<p>Rent is due on the first working day of each month. The amounts for each year are as follows.</p>
<table>
<tr><th>Payment</th><th>2027</th><th>2028</th><th>2029</th></tr>
<tr><td>Monthly rent</td><td>£2,400</td><td>£2,520</td><td>£2,650</td></tr>
<tr><td>Monthly service charge</td><td>£180</td><td>£185</td><td>£190</td></tr>
<tr><td>Yearly insurance share</td><td>£950</td><td>£975</td><td>£1,000</td></tr>
</table>
<p>The tenant pays a deposit of £7,200 on signing. It is returned within 30 days after the lease ends, less the cost of
making good any damage. Late payments carry interest of 6% a year.</p>
""",
    """
<h2>4. Repairs</h2>
<p>The landlord pays for repairs to the roof, the outside walls and the drains. The tenant keeps the interior, the shop
window and the cellar pump in good order. The tenant must report a leak within two working days of noticing it.</p>
<h2>5. Changes and subletting</h2>
<p>The tenant may put up shelves and signs without asking. Any change to the walls, wiring or plumbing needs the
landlord's written consent. The tenant may not sublet the premises or any part of them.</p>
<h2>6. Access</h2>
<p>The landlord may inspect the premises twice a year, after giving 48 hours' notice. In a flood or a fire the landlord
may enter at once. Deliveries must use the yard gate, between 7 in the morning and 6 in the evening.</p>
<h2>7. Disputes</h2>
<p>The parties will first take any dispute to a mediator, and will share the mediator's fee equally. This lease is
governed by the law of England and Wales.</p>
""",
)


def main() -> None:
    with pymupdf.open() as document:
        for html in PAGES:
            page = document.new_page()
            page.insert_htmlbox(page.rect + (68, 68, -68, -68), html, css=STYLE)  # noqa: RUF005 (a Rect, not a tuple)
        document.subset_fonts()
        document.save(Path(__file__).parents[1] / "engine/sample/Harbour Lane lease.pdf", garbage=4, deflate=True)


if __name__ == "__main__":
    main()
