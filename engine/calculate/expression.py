"""Works out what the model wrote. It is parsed and walked, never run: only the forms below mean anything."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

from engine.calculate.question import Question
from engine.calculate.value import PERCENT, Needless, Unworkable, Value
from engine.evidence.units import Evidence

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|(-?\d(?:,?[\d.])*%?)')
SIGNS: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("−", operator.sub),
    ast.Mult: ("×", operator.mul),
    ast.Div: ("÷", operator.truediv),
}
ORDERS: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Gt: ("more than", operator.gt),
    ast.GtE: ("at least", operator.ge),
    ast.Lt: ("less than", operator.lt),
    ast.LtE: ("at most", operator.le),
}


def parsed(written: str) -> ast.expr:
    """A number goes through the parser as bytes, so that it keeps its spelling and is told from a text."""
    marked = _TOKEN.sub(lambda one: f'b"{one[1].replace(",", "")}"' if one[1] else one[0], written)
    return ast.parse(marked, mode="eval").body


class Calculation:
    """Arithmetic. A subclass says what the operands are."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.steps: list[tuple[str, Sequence[Evidence]]] = []
        self.doubts: list[str] = []  # With any, there is no tick.
        self.notes: list[str] = []
        self.cited: list[Evidence] = []
        self.conditions: list[Evidence] = []  # What else the provision says.

    def run(self, written: str) -> Value:
        """Raises `Unworkable`."""
        try:
            str(result := self.worked(written.strip()))
        except (SyntaxError, ArithmeticError, ValueError, LookupError, StopIteration, RecursionError) as error:
            raise Unworkable from error
        self.doubts += self.unaccounted(result)
        return result

    def worked(self, written: str) -> Value:
        return self.value(parsed(written))

    def unaccounted(self, result: Value) -> Iterator[str]:
        """What the question or the source has and the calculation lacks, or the other way round."""
        raise NotImplementedError

    def operand(self, written: str, signed: bool) -> Value:
        raise NotImplementedError

    def value(self, node: ast.expr, signed: bool = False) -> Value:
        match node:
            case ast.Constant(bytes(written)):
                return self.operand(written.decode(), signed)
            case ast.Name("none"):
                raise Needless
            case ast.Name("today"):
                today = Value(date.today())
                self.notes.append(f"Today is taken to be {today}.")
                return replace(today, words=f"today ({today})")
            case ast.BinOp(left, sign, right) if type(sign) in SIGNS:
                return self._combined(self._bracketed(left, sign), type(sign), self._bracketed(right, sign, True))
            case ast.Compare(left, [order], [right]) if type(order) in ORDERS:
                (words, holds), a, b = ORDERS[type(order)], self.value(left), self.value(right)
                self._alike([a, b])
                answer = "Yes" if holds(a.number, b.number) else "No"
                return Value(None, f"whether {a.words} is {words} {b.words}", text=f"{answer} ({a} against {b})")
            case ast.Call(ast.Name(name), [_, _, *_] as parts):
                return self.function(name, [self.value(part, True) for part in parts])
        raise Unworkable

    def function(self, name: str, parts: list[Value]) -> Value:
        numbers, listed = [one.number for one in parts], " and ".join(one.words for one in parts)
        like = self._alike(parts)
        if name in ("change", "percent_change") and parts[0].years > parts[1].years > ():
            return self.function(name, parts[::-1])  # Time runs one way, whichever year the question has first.
        a, b, *_ = parts
        match name, numbers:
            case "sum" | "average", _:
                total, working = sum(numbers, Decimal()), " + ".join(one.term for one in parts)
                if name == "average":
                    total, working = total / len(parts), f"({working}) ÷ {len(parts)}"
                return self.step(working, replace(like, amount=total, words=f"the {name} of {listed}"))
            case "min" | "max", _:
                best = (min if name == "min" else max)(parts, key=lambda one: one.number)
                words = f"the {'lower' if name == 'min' else 'higher'} of "
                self.steps.append((f"{words.capitalize()}{' and '.join(map(str, parts))} is {best}.", ()))
                won = f"{best.words}: " * (len(parts) > 2)
                return replace(like, amount=best.amount, words=won + words + listed)
            case "difference", [first, second]:
                high, low = (a, b) if first >= second else (b, a)
                words = f"the difference between {listed}"
                return self.step(f"{high} − {low.term}", replace(like, amount=abs(first - second), words=words))
            case "change", [old, new]:
                words = f"the change from {a.words} to {b.words}"
                unit = "{} percentage points" if like.unit == PERCENT else like.unit
                return self.step(f"{b} − {a.term}", replace(like, amount=new - old, words=words, unit=unit))
            case "percent_change", [old, new]:
                self.doubts += ["A change between a gain and a loss has no plain percentage."] * (old * new < 0)
                words = f"the percentage change from {a.words} to {b.words}"
                return self.step(f"({b} − {a.term}) ÷ {a}", Value(100 * (new - old) / old, words, PERCENT))
            case "share", [part, whole]:
                self.doubts += ["The part is greater than the whole."] * (abs(part) > abs(whole))
                return self.step(
                    f"{a} ÷ {b}", Value(100 * part / whole, f"{a.words} as a percentage of {b.words}", PERCENT)
                )
        raise Unworkable

    def step(self, working: str, result: Value) -> Value:
        self.steps.append((f"{working} = {result}", ()))
        return result

    def _bracketed(self, node: ast.expr, outer: ast.operator, right: bool = False) -> Value:
        value = self.value(node)
        loose = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
        tight = isinstance(outer, ast.Mult | ast.Div) or (right and isinstance(outer, ast.Sub))
        divisor = right and isinstance(outer, ast.Div) and isinstance(node, ast.BinOp)
        return replace(value, words=f"({value.words})") if (loose and tight) or divisor else value

    def _combined(self, a: Value, kind: type, b: Value) -> Value:
        (sign, apply), x, y = SIGNS[kind], a.number, b.number
        rates = [one.unit == PERCENT for one in (a, b)]
        if kind in (ast.Add, ast.Sub) and rates == [False, True] and (a.unit or x == 1):
            y, like = x * y / 100, self._alike([a])  # A price plus 20%.
        elif kind in (ast.Add, ast.Sub):
            like = self._alike([a, b])
        elif y == 100 and not b.unit and (rates[0] or (kind is ast.Div and "%" in a.words and b.words == "100")):
            return a
        elif y == 100 and not b.unit and kind is ast.Mult and not a.unit and "÷" in a.words:
            return self.step(f"{a} × 100", Value(x * 100, f"{a.words} in percent", PERCENT))
        else:
            x, y = x / 100 if rates[0] and (b.unit or kind is ast.Mult or rates[1]) else x, y / 100 if rates[1] else y
            # Of a rate and a quantity, the rate says what the result is counted in.
            like = max(a, b, key=lambda one: (one.is_money, one.unit not in ("", PERCENT), not one.asked))
            like = self._alike([like if kind is ast.Mult else a])
            ratio = kind is ast.Div and (a.measure == b.measure or (b.is_money and not a.unit))
            if ratio or (like.unit == PERCENT and (rates[1] or kind is ast.Mult)):
                like = Value(None)
            elif a.is_money and b.is_money:
                self.doubts.append(f"{a} and {b} are both amounts of money.")
        result = replace(like, amount=apply(x, y), words=f"{a.words} {sign} {b.words}", asked=a.asked and b.asked)
        if kind is ast.Mult and min(x, y) < 0:
            self.doubts.append("A negative quantity was multiplied.")
        return self.step(f"{a} {sign} {b.term}", result)

    def _alike(self, parts: Sequence[Value]) -> Value:
        """The form of a result from these. Currencies are never mixed."""
        units = list({one.measure: one for one in reversed(parts) if one.unit}.values())
        if sum(one.is_money for one in units) > 1:
            raise Unworkable
        if len(units) > 1:
            self.doubts.append(f"{units[1]} and {units[0]} are in different units.")
        unit = next((one.unit for one in parts if one.unit), "")
        years = tuple(sorted({year for one in parts for year in one.years}))
        decimals, scale = max(one.decimals for one in parts), min(one.scale for one in parts)
        return Value(None, "", unit, decimals, scale=scale, years=years)
