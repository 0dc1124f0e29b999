"""A query in SQL, which a small model writes best, put into the forms that `Rows` works out. It is never run."""

import re
from collections.abc import Collection, Sequence

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from engine.calculate.value import Needless, Unworkable
from engine.reader.prompts.calculations import quoted

_TAKEN: dict[type, str] = {exp.Sum: "sum", exp.Avg: "average", exp.Min: "min", exp.Max: "max", exp.Median: "median"}
_SIGNS: dict[type, str] = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}
_ORDERS: dict[type, str] = {exp.EQ: "==", exp.NEQ: "!=", exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<="}
_MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}
_DRESS = (exp.Alias, exp.Paren, exp.Round, exp.Cast, exp.Coalesce, exp.Nullif, exp.Lower, exp.Upper, exp.Trim)
_ALIAS = re.compile(r"\bAS (\w+(?: (?!FROM\b)\w+)+)")
_CLAUSES = ("group", "order", "limit", "having")
_PERIODS = {"%Y": "year", "%m": "month", "%Y-%m": "month"}


def translated(sql: str, columns: Collection[str]) -> str:
    """Raises `Unworkable`."""
    try:
        select, *more = sqlglot.parse(_with_quotes(sql, columns))
        if any(more) or not isinstance(select, exp.Select):
            raise Unworkable
        if isinstance(select.expressions[0], exp.Null):
            raise Needless
        return _Translation(columns).query(select)
    except (SqlglotError, LookupError, ValueError, TypeError, AttributeError, StopIteration, RecursionError) as error:
        raise Unworkable from error


def adds_up(sql: str) -> bool:
    """Whether it is over many rows, even if it cannot be parsed."""
    return any(f"{name}(" in sql.upper() for name in ("SUM", "COUNT", "AVG", "MIN", "MAX")) or "ORDER BY" in sql.upper()


def _with_quotes(sql: str, columns: Collection[str]) -> str:
    """Round each name of several words that the model has left bare."""
    names = sorted((one for one in (*columns, *_ALIAS.findall(sql)) if not one.isidentifier()), key=len, reverse=True)
    bare = "|".join(re.escape(one) for one in names if one[0].isalpha()) or "(?!)"
    return re.sub(rf"""'[^']*'|"[^"]*"|(?<!\w)({bare})(?!\w)""", lambda one: f'"{one[1]}"' if one[1] else one[0], sql)


class _Translation:
    def __init__(self, columns: Collection[str]) -> None:
        self._columns = {name.casefold(): name for name in columns}

    def query(self, select: exp.Select) -> str:
        if select.args.get("joins") or select.args.get("offset") or select.args["from_"].find(exp.Subquery):
            raise Unworkable
        shown, (group, order, limit, having) = select.expressions, map(select.args.get, _CLAUSES)
        where = self._all(select.args["where"].this) if select.args.get("where") else []

        def meant(node: exp.Expr) -> exp.Expr:
            """What a number or an alias stands for."""
            named = (one for one in shown if isinstance(node, exp.Column) and one.alias == node.name)
            return _bare(shown[int(node.name) - 1] if node.is_int else next(named, node))

        figures = [_bare(one) for one in shown if one.find(exp.AggFunc) or type(_bare(one)) in _SIGNS]
        keys = [meant(one) for one in (group.expressions if group else shown) if _bare(one) not in figures]
        figures = [one for one in figures if not (isinstance(one, exp.Case) or one.find(exp.Window))] or figures
        ranked = order and (limit or (figures and meant(order.expressions[0].this) not in keys))
        if not keys and not group:
            # Of several figures, one that is made of others is the result. Otherwise each is.
            figures.sort(key=lambda one: -len([*one.find_all(exp.Sub, exp.Div)]))
            values = [self._value(one, where) for one in figures[: 1 if figures[0].find(exp.Sub, exp.Div) else None]]
            return f"all({', '.join(values)})" if values[1:] else values[0]
        key = self._key(keys[0])
        if group and group.expressions[1:] and not limit:
            raise Unworkable
        if ranked and order:
            by, count = order.expressions[0], limit and limit.expression.name
            value = self._value(own := meant(by.this), where, "max" if by.args.get("desc") else "min")
            if not (group or figures) and own == keys[0] and not keys[1:]:
                return value
            if count:
                key = self._key(next((one for one in keys if one != own), keys[0]))
                return f"{'highest' if by.args.get('desc') else 'lowest'}({key}, {value}, {int(count)})"
        if having:
            test = f"{self._value(meant(having.this.left), where)} {_ORDERS[type(having.this)]} "
            return f"each({key}, {test}{self._value(having.this.right, where)})"
        if not figures:
            return f"get({', '.join([self._key(keys[-1] if where and len(keys) == 2 else keys[0]), *where])})"
        if not group and isinstance(figures[-1], exp.Max | exp.Min):
            end = "highest" if isinstance(figures[-1], exp.Max) else "lowest"
            return f"{end}({key}, {self._value(figures[-1], where)})"
        return f"each({key}, {self._value(figures[-1], where)})"

    def _value(self, node: exp.Expr, where: Sequence[str], loose: str = "sum") -> str:
        """`loose` is what is taken of a column that stands in no function."""
        match node := _bare(node):
            case exp.Literal():
                return _number(node)
            case exp.Subquery(this=exp.Select() as select):
                return self.query(select)
            case exp.Filter():
                return self._value(node.this, [*where, *self._all(node.expression.this)])
            case exp.Abs(this=inner) if isinstance(inner := _bare(inner), exp.Sub):
                return f"difference({self._value(inner.left, where)}, {self._value(inner.right, where)})"
            case exp.Anonymous() if node.name.lower() == "percent_change":
                return f"percent_change({', '.join(self._value(one, where) for one in node.expressions)})"
            case exp.AggFunc():
                return self._taken(node, where)
            case _ if not node.find(exp.AggFunc):
                return f"{loose}({', '.join([self._measure(node), *where])})"
        if ratio := _in_percent(node):
            part, whole = map(_bare, ratio)
            if isinstance(part, exp.Sub) and _bare(part.right) == whole:
                return f"percent_change({self._value(whole, where)}, {self._value(part.left, where)})"
            return f"share({self._value(part, where)}, {self._value(whole, where)})"
        if node.this == node.expression:
            raise Unworkable  # It has forgotten what tells the two apart.
        return f"({self._value(node.this, where)} {_SIGNS[type(node)]} {self._value(node.expression, where)})"

    def _taken(self, node: exp.Expr, where: Sequence[str]) -> str:
        inner = _bare(node.this)
        if isinstance(inner, exp.Case):
            (branch,), otherwise = inner.args["ifs"], inner.args.get("default")
            if otherwise and otherwise.name not in ("0", "NULL"):
                raise Unworkable
            where, inner = [*where, *self._all(branch.this)], _bare(branch.args["true"])
        if isinstance(inner, exp.Distinct) and isinstance(node, exp.Count):
            return f"distinct({', '.join([self._key(inner.expressions[0]), *where])})"
        if isinstance(node, exp.Count) and isinstance(inner, exp.Column):
            where = [*where, f'{self._measure(inner)} != ""']
        if isinstance(node, exp.Count) or (isinstance(node, exp.Sum) and inner.is_int and inner.name == "1"):
            return f"count({', '.join(where)})"
        return f"{_TAKEN[type(node)]}({', '.join([self._measure(inner), *where])})"

    def _measure(self, node: exp.Expr) -> str:
        match node := _bare(node):
            case _ if _is_today(node):
                return "today"
            case exp.Literal():
                return _number(node)
            case exp.Column():
                return quoted(self._columns[node.name.casefold()])
            case exp.DateDiff():
                return f"({self._measure(node.this)} - {self._measure(node.expression)})"
        return f"({self._measure(node.this)} {_SIGNS[type(node)]} {self._measure(node.expression)})"

    def _key(self, node: exp.Expr) -> str:
        period, column = _period(_bare(node))
        return f"{period}({self._measure(column)})" if period else self._measure(column)

    def _all(self, node: exp.Expr) -> list[str]:
        if isinstance(node := _bare(node), exp.And):
            tests = [*self._all(node.left), *self._all(node.right)]
            if len(equal := [one.partition(" == ")[0] for one in {*tests} if ' == "' in one]) > len(
                {*equal}
            ) and not node.find(exp.Year, exp.Month, exp.Anonymous):
                raise Unworkable  # No cell is two things at once.
            return tests
        if isinstance(node, exp.Between):
            low, high = (self._operand(node.args[end], node.this) for end in ("low", "high"))
            return [f"{self._subject(node.this)} is [{low}, {high}]"]
        return [self._test(node)]

    def _test(self, node: exp.Expr, denied: bool = False) -> str:
        same = "!=" if denied != bool(node.args.get("negate")) else "=="
        match node := _bare(node):
            case exp.Not():
                return self._test(node.this, not denied)
            case exp.Or() if not denied:
                return f"({self._test(node.left)} or {self._test(node.right)})"
            case exp.Is(expression=exp.Null()):
                return f'{self._subject(node.this)} {same} ""'
            case exp.Like():
                return f"{self._subject(node.this)} {same} {quoted(node.expression.name.strip('%-'))}"
            case exp.In() if node.expressions:
                tests = [f"{self._subject(node.this)} {same} {self._operand(x, node.this)}" for x in node.expressions]
                return f"({(' and ' if denied else ' or ').join(tests)})"
        order, left, right = _ORDERS[type(None if denied else node)], node.this, _bare(node.expression)
        if type(right) in _SIGNS:
            order, left, right = _MIRRORED[order], right, left
        if isinstance(right, exp.Date) and right.args.get("zone") and _is_today(right.this):  # DATE('now', '-30 days')
            count, unit = right.args["zone"].name.split()
            if unit.lower().rstrip("s") != "day":
                raise Unworkable
            if count[0] == "-":
                return f"(today - {self._subject(left)}) {_MIRRORED.get(order, order)} {-int(count)}"
            return f"({self._subject(left)} - today) {order} {int(count)}"
        return f"{self._subject(left)} {order} {self._operand(right, left)}"

    def _subject(self, node: exp.Expr) -> str:
        return self._measure(_period(_bare(node))[1])

    def _operand(self, node: exp.Expr, subject: exp.Expr) -> str:
        """A month of any year is written "-03"."""
        node, (period, _) = _bare(node), _period(_bare(subject))
        if _is_today(node):
            return "today"
        if isinstance(node, exp.Column) and node.name.casefold() in self._columns:
            return self._measure(node)
        if not isinstance(node, exp.Literal | exp.Column):
            raise Unworkable
        if period == "month" and len(node.name) <= 2:
            return quoted(f"-{int(node.name):02}")
        return _number(node) if node.is_number and not period else quoted(node.name)


def _bare(node: exp.Expr) -> exp.Expr:
    """Without what only dresses a value."""
    while True:
        if isinstance(node, exp.Coalesce) and any(one.name != "0" for one in node.expressions):
            raise Unworkable
        if isinstance(node, _DRESS) or (isinstance(node, exp.Date) and not (node.expressions or node.args.get("zone"))):
            node = node.this
        elif isinstance(node, exp.Anonymous) and node.name.lower() == "julianday":
            node = node.expressions[0]
        else:
            return node


def _is_today(node: exp.Expr) -> bool:
    return isinstance(node, exp.CurrentDate) or (node.is_string and node.name == "now")


def _period(node: exp.Expr) -> tuple[str, exp.Expr]:
    """Whether a date's year or month is taken, and of what."""
    if isinstance(node, exp.Anonymous) and node.name.lower() == "strftime":
        return _PERIODS.get(node.expressions[0].name, ""), node.expressions[1]
    return (node.key, node.this) if isinstance(node, exp.Year | exp.Month) else ("", node)


def _in_percent(node: exp.Expr) -> tuple[exp.Expr, exp.Expr] | None:
    """The two sides of a division, if it is multiplied by 100 in any order."""
    product, divisor = (_bare(node.this), node.expression) if isinstance(node, exp.Div) else (node, None)
    if not isinstance(product, exp.Mul):
        return None
    rest = [one for one in map(_bare, (product.this, product.expression)) if not one.is_number or _number(one) != "100"]
    if len(rest) != 1 or not (divisor or isinstance(rest[0], exp.Div)):
        return None
    return (rest[0], divisor) if divisor else (rest[0].this, rest[0].expression)


def _number(node: exp.Expr) -> str:
    if not node.is_number:
        raise Unworkable
    return node.name.removesuffix(".0")
