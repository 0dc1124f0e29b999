"""result.json as a Markdown table. A row whose figures are missing says so."""

import json
from collections.abc import Callable, Iterator
from statistics import median

Cells = tuple[str, str, float]  # Stackroom, what it is held against, and the figure that is judged.
_PEERS = {"plain": "plain", "llamaindex": "LlamaIndex"}


def _seconds(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s" if value < 100 else f"{value:,.0f} s"


def _gigabytes(value: int) -> str:
    return f"{value / 1e9:.2f} GB"


def _indexing(result: dict, until: str) -> Cells:
    peers, ours = result["peers"], result["index"][until]
    scale = peers["pages"] / peers["pages_timed"]
    note = f", extrapolated from {peers['pages_timed']:,} of {peers['pages']:,} pages" if scale > 1 else ""
    times = {name: peers[name]["seconds"] * scale for name in _PEERS if name in peers}
    return _seconds(ours), _beside(times) + note, times["plain"] / ours


def _beside(times: dict[str, float]) -> str:
    return "; ".join(f"{_PEERS[name]}: {_seconds(seconds)}" for name, seconds in times.items())


def _paired(first: list, second: list) -> tuple[float, float, int]:
    """The medians over the questions to which both sides wrote something, and how many those are."""
    pairs = [pair for pair in zip(first, second, strict=True) if None not in pair]
    if not pairs:
        raise LookupError
    return median(a for a, _ in pairs), median(b for _, b in pairs), len(pairs)


def _waiting(result: dict, side: str, until: str, theirs: str) -> Cells:
    times = result["latency"]
    pairs = {name: _paired(times[side][until], times[name][theirs]) for name in _PEERS if name in times}
    ours, plain, count = pairs["plain"]
    return f"{_seconds(ours)} (n={count})", _beside({name: pair[1] for name, pair in pairs.items()}), ours / plain


def _same_questions(times: list, usual: list, name: str) -> Cells:
    now, then, count = _paired(times, usual[: len(times)])
    return f"{_seconds(now)} (n={count})", f"{name}: {_seconds(then)}", now / then


def _start(result: dict) -> Cells:
    return _same_questions(result["start"]["total"], result["latency"]["typed"]["total"], "later")


def _busy(result: dict, until: str) -> Cells:
    busy = result["busy"]
    during = [seconds if indexing else None for seconds, indexing in zip(busy[until], busy["indexing"], strict=True)]
    return _same_questions(during, result["latency"]["stackroom"][until], "idle")


def _against_an_answer(result: dict, seconds: float, of: str) -> Cells:
    answer = median(result["latency"]["stackroom"]["total"])
    return f"{_seconds(seconds)} {of}", f"one answer: {_seconds(answer)}", seconds / answer


def _summary(result: dict) -> Cells:
    return _against_an_answer(result, result["summary"]["total"], f"for {result['summary']['pages']} pages")


def _cell(result: dict) -> Cells:
    count = len(result["cells"]["values"])
    return _against_an_answer(result, result["cells"]["seconds"] / count, f"(mean of {count})")


def _reading(result: dict) -> Cells:
    ours, bare = (median(result["tokens"][name]) for name in ("stackroom", "reading"))
    return f"{ours:.0f}", f"llama-bench: {bare:.0f}", ours / bare


def _writing(result: dict) -> Cells:
    answers, bare = result["latency"]["stackroom"], median(result["tokens"]["writing"])
    ours = sum(answers["written"]) / sum(answers["writing"])
    return f"{ours:.1f}", f"llama-bench: {bare:.1f}", ours / bare


def _loaded(result: dict) -> Cells:
    peak = max(result["latency"]["typed"]["peak_pss"])
    return _gigabytes(peak), "", peak / 1e9


def _launch(result: dict) -> Cells:
    ours, empty = (median(result["launch"][name]) for name in ("stackroom", "empty"))
    return _seconds(ours), f"empty window: {_seconds(empty)}", ours / empty


def _stall(result: dict) -> Cells:
    run = result["window"]
    return f"{_seconds(run['stall'])} in {_seconds(run['seconds'])}", "", run["stall"] * 1000


def _large(result: dict) -> Cells:
    many, few = result["million"]["many"], result["million"]["few"]
    ours, small = (f"{_seconds(run['seconds'])} at {run['build']['passages']:,}" for run in (many, few))
    return ours, small, many["seconds"] / few["seconds"]


def _recall(result: dict) -> Cells:
    many = result["million"]["many"]
    return f"{many['recall']:.3f} at {many['build']['passages']:,}", "exact search", many["recall"]


def _growth(many: dict, few: dict, what: str) -> Cells:
    memory = what == "peak_pss"
    values = [run[what] if memory else run[what] / run["pages"] for run in (many, few)]
    if not all(values):  # Over before the first sample.
        raise LookupError
    ours, small = (
        f"{_gigabytes(value) if memory else _seconds(value)} at {run['pages']:,} pages"
        for value, run in zip(values, (many, few), strict=True)
    )
    return ours, small, values[0] / values[1]


def _memory(result: dict) -> Cells:
    run = result["window"]
    if not run["overlapped"]:
        raise LookupError
    return _gigabytes(run["peak_pss"]), "", run["peak_pss"] / 1e9


_ROWS: list[tuple[str, Callable[[dict], Cells], str, float, str]] = [
    ("Drop until everything is searchable", lambda r: _indexing(r, "searchable"), "≥", 20, "x sooner"),
    ("Drop until vectors are complete", lambda r: _indexing(r, "complete"), "≥", 2, "x sooner"),
    ("First quote, against first word", lambda r: _waiting(r, "stackroom", "first_quote", "first_word"), "≤", 0.1, "x"),
    ("First word, typed in the window", lambda r: _waiting(r, "typed", "first_word", "first_word"), "≤", 0.15, "x"),
    ("First word, from the terminal", lambda r: _waiting(r, "stackroom", "first_word", "first_word"), "≤", 0.5, "x"),
    ("Whole checked answer, typed", lambda r: _waiting(r, "typed", "total", "total"), "≤", 0.7, "x"),
    ("Whole checked answer, terminal", lambda r: _waiting(r, "stackroom", "total", "total"), "≤", 0.7, "x"),
    ("First answer after starting", _start, "≤", 1.5, "x"),
    ("Prompt tokens read a second", _reading, "≥", 0.9, "x"),
    ("Tokens of an answer written a second", _writing, "≥", 1.2, "x"),
    ("A cell of a table", _cell, "≤", 0.5, "x"),
    ("Peak memory with every model loaded", _loaded, "≤", 5, " GB"),
    ("First quote while indexing", lambda r: _busy(r, "first_quote"), "≤", 1.3, "x"),
    ("First word while indexing", lambda r: _busy(r, "first_word"), "≤", 1.3, "x"),
    ("Summary of a long report", _summary, "≤", 10, "x"),
    ("Launch to a usable window", _launch, "≤", 3, "x"),
    ("Longest stall of the window", _stall, "≤", 100, " ms"),
    ("Recall and fusion, large library", _large, "≤", 3, "x"),
    ("Vector recall@20 there", _recall, "≥", 0.95, ""),
    ("Time a page, all against a tenth", lambda r: _growth(r["index"], r["tenth"], "complete"), "≤", 1.2, "x"),
    ("Peak memory, all against a tenth", lambda r: _growth(r["index"], r["tenth"], "peak_pss"), "≤", 1.5, "x"),
    ("Time a file, small files", lambda r: _growth(r["files"]["many"], r["files"]["few"], "complete"), "≤", 1.2, "x"),
    ("Peak memory, small files", lambda r: _growth(r["files"]["many"], r["files"]["few"], "peak_pss"), "≤", 1.5, "x"),
    ("Peak memory with OCR, embedding and answering", _memory, "≤", 5, " GB"),
]


def _lines(result: dict) -> Iterator[str]:
    yield "| Measure | Stackroom | Held against | Result | Target | Met |"
    yield "|---|---|---|---|---|---|"
    for label, row, sense, target, unit in _ROWS:
        try:
            *cells, figure = row(result)
            met = figure >= target if sense == "≥" else figure <= target
            shown, verdict = f"{figure:,.0f}{unit}" if figure >= 100 else f"{figure:.3g}{unit}", "yes" if met else "NO"
        except LookupError:
            cells, shown, verdict = ["not measured", ""], "", ""
        yield f"| {' | '.join([label, *cells, shown, f'{sense} {target}{unit}', verdict])} |"
    for setting in map(json.loads, dict.fromkeys(json.dumps(group["setting"]) for group in result.values())):
        machine = f"{setting['cores']} cores, {_gigabytes(setting['memory'])}, {setting['gpu'] or 'no'} GPU"
        yield f"\nStackroom {setting['version']} on {machine}, with {', '.join(setting['models'])}."


def markdown(result: dict) -> str:
    return "\n".join(_lines(result))
