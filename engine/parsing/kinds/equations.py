"""Equations, from Office's markup or MathML, written on one line: "3/4", "10⁵", "√900"."""

import re
from typing import Any

from engine.parsing.characters import lowered, raised

Element = Any

_ATOM = re.compile(r"[-−]?\d+(?:[.,]\d+)*|[^\W\d]+[₀-₉]*|\([^()]*\)|.?")
_SCRIPT = re.compile(r"[-−+]?[0-9]+|[-−+]")


def name_of(element: Element) -> str:
    """Without its namespace or prefix."""
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def office_equation(element: Element) -> str:
    name = name_of(element)

    def part(wanted: str) -> str:
        return "".join(each(wanted))

    def setting(wanted: str, default: str) -> str:
        found = element.find(f"{{*}}{name}Pr/{{*}}{wanted}")
        return default if found is None else next(iter(found.attrib.values()), "")

    def each(wanted: str) -> list[str]:
        return [office_equation(child) for child in element if name_of(child) == wanted]

    if name == "t":
        return str(element.text or "")
    if name.endswith("Pr") or name in ("del", "moveFrom"):
        return ""
    if name == "f":
        return _fraction(part("num"), part("den"))
    if name in ("sSup", "sSub", "sSubSup"):
        return _scripted(part("e"), part("sub"), part("sup"))
    if name == "sPre":
        return _scripted("", part("sub"), part("sup")) + part("e")
    if name == "rad":
        return _root(part("e"), part("deg"))
    if name == "d":
        return setting("begChr", "(") + setting("sepChr", "|").join(each("e")) + setting("endChr", ")")
    if name == "nary":
        return f"{_scripted(setting('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
    if name == "func":
        return f"{part('fName')} {part('e')}"
    if name in ("limLow", "limUpp"):
        return f"{part('e')}{'_' if name == 'limLow' else '^'}({part('lim')})"
    if name in ("acc", "bar"):
        return part("e") + (setting("chr", "\u0302") if name == "acc" else "\u0305")
    if name in ("m", "eqArr", "oMathPara"):
        return "; ".join(filter(None, map(office_equation, element)))
    if name == "mr":
        return ", ".join(each("e"))
    return _sequence([(name_of(child) == "f", office_equation(child)) for child in element])


def mathml(element: Element) -> str:
    name = name_of(element)
    if name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if not len(element):
        return str(element.text or "") if name == "mtext" else (element.text or "").strip()
    parts = [mathml(child) for child in element]
    first, second, third = [*parts, "", ""][:3]
    if name == "mfrac":
        return _fraction(first, second)
    if name in ("msup", "mover"):
        return _scripted(first, "", second)
    if name in ("msub", "munder", "msubsup", "munderover"):
        return _scripted(first, second, third)
    if name in ("msqrt", "mroot"):
        return _root(first, second) if name == "mroot" else _root("".join(parts), "")
    if name == "mfenced":
        return f"{element.get('open', '(')}{', '.join(parts)}{element.get('close', ')')}"
    if name in ("mtable", "mtr"):
        return ("; " if name == "mtable" else ", ").join(parts)
    return _sequence([(name_of(child) == "mfrac", text) for child, text in zip(element, parts, strict=True)])


def _sequence(parts: list[tuple[bool, str]]) -> str:
    """A fraction stands apart from its neighbours, lest 1 and 3/4 read as 13/4."""
    text, after_fraction = "", False
    for fraction, part in parts:
        if part:
            apart = (fraction or after_fraction) and text[-1:].isalnum() and (part[0].isalnum() or part[0] == "(")
            text, after_fraction = f"{text}{' ' * apart}{part}", fraction
    return text


def _grouped(text: str) -> str:
    return text.strip() if _ATOM.fullmatch(text.strip()) else f"({text.strip()})"


def _fraction(above: str, below: str) -> str:
    return f"{_grouped(above)}/{_grouped(below)}"


def _scripted(base: str, below: str, above: str) -> str:
    text = f"({base})" if "/" in base and base[0] != "(" else base
    if below:
        text += lowered(below) if _SCRIPT.fullmatch(below) else f"_{_grouped(below)}"
    if above:
        text += raised(above) if _SCRIPT.fullmatch(above) else f"^{_grouped(above)}"
    return text


def _root(text: str, degree: str) -> str:
    sign = {"": "√", "2": "√", "3": "∛", "4": "∜"}.get(degree)
    return f"{sign}{_grouped(text)}" if sign else f"{_grouped(text)}^(1/{_grouped(degree)})"
