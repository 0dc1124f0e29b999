import pytest

from engine.engine import Engine
from engine.reader import probes
from engine.records import Done
from engine.search.records import Request
from engine.tasks.calculate import calculate
from engine.tasks.task import Task
from models.store.installed import ModelStore
from tests.engine.calculate.test_rows import DELIVERIES
from tests.engine.parsing import drawn_charts as charts

MOORING = """Mooring licence

1. Term. The licence runs for a term of eighteen months commencing on 31 August 2031.

2. Renewal. The holder may renew by written notice at least three months before the end of the term.

3. Electricity. Electricity is charged at £2.50 per day. The charge for one stay shall not exceed £60.

4. Bills. A bill must be paid within ten working days after it is received.

5. Leaving. The tenancy of the shed ends two months after notice is given.

6. Crane. The first 4 hours of the crane cost £80 each, and further hours £50.

7. Diesel. Diesel costs £1.20 per litre. Customs adds €15.

8. Redundancy. A hand receives two weeks of pay for each year of service, with a maximum of 26 weeks.

9. Towing. Towing costs 45p per mile.

10. Arrears. Arrears bear interest of 10% per year.

11. Cancelling. The fee for cancelling a booking is 8% of its price or £50, whichever is greater.

12. Letters. A letter counts as served on the fifth working day after it is posted.
"""
REPORT = """# Harbour report

| | 2031 | 2030 |
|---|---|---|
| Mooring fees | $ 840 | $ 700 |
| Cost of mooring fees | (90) | (60) |
| Crane hire | 150 | 200 |
"""
LOFT = """# Sail loft

## Dues

| Due | 2031 | 2032 |
|---|---|---|
| Loft | £300 | £320 |
| Hoist | £40 | £45 |

## Upkeep

The sailmaker pays for painting the shutters.
"""
QUAYS = ("Anstey", "Brora", "Crail", "Dysart", "Elie", "Fowey", "Girvan", "Hayle", "Irvine", "Keiss", "Looe", "Mull")
PORTS, SEASONS = ["North quay", "Old town", "Island"], {"Summer": [82, 47, 63], "Winter": [31, 58, 12]}


@pytest.fixture(scope="package")
def engine(tmp_path_factory, models_folder):
    papers = tmp_path_factory.mktemp("papers")
    rows = "".join(f"| {quay} | {('Borel', 'Acme')[at % 2]} | {10 * at} |\n" for at, quay in enumerate(QUAYS, 1))
    texts = {
        "deliveries.csv": DELIVERIES,
        "fuel-spring.csv": "Boat,Litres\nTern,30\nSkua,12\nAuk,8\n",
        "fuel-autumn.csv": "Boat,Litres\nTern,50\nSkua,12\nAuk,8\n",
        "mooring.txt": MOORING,
        "report.md": REPORT,
        "loft.md": LOFT,
        "quays.md": f"# Quays\n\n| Quay | Owner | Berths |\n|---|---|---|\n{rows}| Total | | 780 |\n",
    }
    for name, text in texts.items():
        (papers / name).write_text(text, encoding="utf-8")
    charts.report(charts.columns, PORTS, SEASONS).save(papers / "printed.pdf")
    charts.report(charts.columns, PORTS, SEASONS, printed=False).save(papers / "measured.pdf")
    charts.report(charts.columns, ["", "", ""], SEASONS, pictured=True).save(papers / "unread.pdf")
    with Engine(tmp_path_factory.mktemp("library"), ModelStore(models_folder)) as engine:
        engine.indexer.start(watch=False)
        engine.indexer.add([papers])
        assert engine.indexer.wait("complete", 600)
        yield engine


@pytest.fixture
def task(engine, monkeypatch):
    monkeypatch.setattr(probes, "trust", lambda *_: probes.Trust("Scripted", reads=True, judges=True, ticks=True))

    def task(question, *files, stop=None):
        return Task(
            engine.tools, Request(question, tuple(engine.library.resolve(one).id for one in files) or None), stop=stop
        )

    return task


@pytest.fixture
def calculated(engine, task, monkeypatch):
    """The answer when the model writes `written`, and picks `says` where it is asked again. None if there is none."""

    def calculated(question, written, *files, says=(), stop=None, asked=True):
        says = (*says, " number", "Same", "Plain", "No")
        replies = [written] if isinstance(written, str) else list(written)  # The last is given again and again.
        monkeypatch.setattr(
            engine.tools.runtimes,
            "generate",
            lambda *_: (f" {one}" for one in [replies.pop(0) if replies[1:] else replies[0]]),
        )
        monkeypatch.setattr(
            engine.tools.runtimes,
            "chances",
            lambda _, words, *__: [
                float(one == next((own for own in says if own in words), words[-1])) for one in words
            ],
        )
        events = calculate(task(question, *files, stop=stop), asked)
        return next((one.answer for one in events if isinstance(one, Done)), None)

    return calculated
