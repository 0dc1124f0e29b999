"""result.json as a Markdown table. A row whose figures are missing says so."""

import json
from collections.abc import Callable, Iterator
from statistics import median

Cells = tuple[str, str, str, float]  # Stackroom, what it is held against, LlamaIndex, and the figure that is judged.


def _seconds(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s" if value < 100 else f"{value:,.0f} s"


def _gigabytes(value: int) -> str:
    return f"{value / 1e9:.2f} GB"


def _indexing(result: dict, until: str) -> Cells:
    peers, ours = result["peers"], result["index"][until]
    scale = peers["pages"] / peers["pages_timed"]
    note = f", extrapolated from {peers['pages_timed']:,} of {peers['pages']:,} pages" if scale > 1 else ""
    plain, llama = (peers[name]["seconds"] * scale for name in ("plain", "llamaindex"))
    return (
        _seconds(ours),
        f"plain: {_seconds(plain)}{note}",
        _seconds(llama) + ", extrapolated" * bool(note),
        plain / ours,
    )


def _paired(first: list, second: list) -> tuple[float, float, int]:
    """The medians over the questions to which both sides wrote something, and how many those are."""
    pairs = [pair for pair in zip(first, second, strict=True) if None not in pair]
    if not pairs:
        raise LookupError
    return median(a for a, _ in pairs), median(b for _, b in pairs), len(pairs)


def _waiting(result: dict, until: str) -> Cells:
    times = result["latency"]
    ours, plain, count = _paired(times["stackroom"][until], times["plain"]["first_word"])
    _, llama, _ = _paired(times["stackroom"][until], times["llamaindex"]["first_word"])
    return f"{_seconds(ours)} (n={count})", f"plain, first word: {_seconds(plain)}", _seconds(llama), ours / plain


def _busy(result: dict, until: str) -> Cells:
    busy, idle = result["busy"]["busy"], result["busy"]["idle"]
    during = [seconds if indexing else None for seconds, indexing in zip(busy[until], busy["indexing"], strict=True)]
    slowed, usual, count = _paired(during, idle[until])
    return f"{_seconds(slowed)} (n={count})", f"idle: {_seconds(usual)}", "", slowed / usual


def _summary(result: dict) -> Cells:
    whole, answer = result["summary"]["summary"], median(result["summary"]["answers"]["total"])
    ours = f"{_seconds(whole['total'])} for {whole['pages']} pages"
    return ours, f"one answer: {_seconds(answer)}", "", whole["total"] / answer


def _tokens(result: dict) -> Cells:
    ours, bare = (median(result["tokens"][name]["rates"]) for name in ("stackroom", "bare"))
    return f"{ours:.1f}", f"bare llama.cpp: {bare:.1f}", "", ours / bare


def _launch(result: dict) -> Cells:
    ours, empty = (median(result["launch"][name]) for name in ("stackroom", "empty"))
    return _seconds(ours), f"empty window: {_seconds(empty)}", "", ours / empty


def _stall(result: dict) -> Cells:
    run = result["window"]
    return f"{_seconds(run['stall'])} in {_seconds(run['seconds'])}", "", "", run["stall"] * 1000


def _large(result: dict) -> Cells:
    many, few = result["million"]["many"], result["million"]["few"]
    ours, small = (f"{_seconds(run['seconds'])} at {run['build']['passages']:,}" for run in (many, few))
    return ours, small, "", many["seconds"] / few["seconds"]


def _recall(result: dict) -> Cells:
    many = result["million"]["many"]
    return f"{many['recall']:.3f} at {many['build']['passages']:,}", "exact search", "", many["recall"]


def _growth(many: dict, few: dict, what: str) -> Cells:
    memory = what == "peak_pss"
    values = [run[what] if memory else run[what] / run["pages"] for run in (many, few)]
    if not all(values):  # Over before the first sample.
        raise LookupError
    ours, small = (
        f"{_gigabytes(value) if memory else _seconds(value)} at {run['pages']:,} pages"
        for value, run in zip(values, (many, few), strict=True)
    )
    return ours, small, "", values[0] / values[1]


def _memory(result: dict) -> Cells:
    run = result["window"]
    if not run["overlapped"]:
        raise LookupError
    return _gigabytes(run["peak_pss"]), "", "", run["peak_pss"] / 1e9


_ROWS: list[tuple[str, Callable[[dict], Cells], str, float, str]] = [
    ("Drop until everything is searchable", lambda r: _indexing(r, "searchable"), "≥", 20, "x sooner"),
    ("Drop until vectors are complete", lambda r: _indexing(r, "complete"), "≥", 1.5, "x sooner"),
    ("Question to first quote", lambda r: _waiting(r, "first_quote"), "≤", 0.1, "x"),
    ("Question to first written word", lambda r: _waiting(r, "first_word"), "≤", 0.3, "x"),
    ("First quote while indexing", lambda r: _busy(r, "first_quote"), "≤", 1.3, "x"),
    ("First word while indexing", lambda r: _busy(r, "first_word"), "≤", 1.3, "x"),
    ("Summary of a long report", _summary, "≤", 10, "x"),
    ("Tokens written a second", _tokens, "≥", 0.95, "x"),
    ("Launch to a usable window", _launch, "≤", 3, "x"),
    ("Longest stall of the window", _stall, "≤", 100, " ms"),
    ("Recall and fusion, large library", _large, "≤", 3, "x"),
    ("Vector recall@20 there", _recall, "≥", 0.95, ""),
    ("Time a page, all against a tenth", lambda r: _growth(r["index"], r["tenth"], "complete"), "≤", 1.2, "x"),
    ("Peak memory, all against a tenth", lambda r: _growth(r["index"], r["tenth"], "peak_pss"), "≤", 1.5, "x"),
    ("Time a file, small files", lambda r: _growth(r["files"]["many"], r["files"]["few"], "complete"), "≤", 1.2, "x"),
    ("Peak memory, small files", lambda r: _growth(r["files"]["many"], r["files"]["few"], "peak_pss"), "≤", 1.5, "x"),
    ("Peak memory with OCR, embedding and answering", _memory, "≤", 4, " GB"),
]


def _lines(result: dict) -> Iterator[str]:
    yield "| Measure | Stackroom | Held against | LlamaIndex | Result | Target | Met |"
    yield "|---|---|---|---|---|---|---|"
    for label, row, sense, target, unit in _ROWS:
        try:
            *cells, figure = row(result)
            met = figure >= target if sense == "≥" else figure <= target
            shown, verdict = f"{figure:,.0f}{unit}" if figure >= 100 else f"{figure:.3g}{unit}", "yes" if met else "NO"
        except LookupError:
            cells, shown, verdict = ["not measured", "", ""], "", ""
        yield f"| {' | '.join([label, *cells, shown, f'{sense} {target}{unit}', verdict])} |"
    for setting in map(json.loads, dict.fromkeys(json.dumps(group["setting"]) for group in result.values())):
        machine = f"{setting['cores']} cores, {_gigabytes(setting['memory'])}, {setting['gpu'] or 'no'} GPU"
        yield f"\nStackroom {setting['version']} on {machine}, with {', '.join(setting['models'])}."


def markdown(result: dict) -> str:
    return "\n".join(_lines(result))
