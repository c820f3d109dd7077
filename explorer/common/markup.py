"""Formulas and Markdown as simple HTML that both Qt and browsers show. An author's own HTML stays text."""

import re
from functools import cache
from html import escape
from html.entities import name2codepoint
from typing import Any

# HTML's entities give the Greek letters and many signs by their names in TeX. These are the others.
TEX_NAMES = {
    **{"leq": "≤", "geq": "≥", "neq": "≠", "approx": "≈", "pm": "±", "cdot": "·", "infty": "∞", "sqrt": "√"},
    **{"varepsilon": "ε", "in": "∈", "to": "→", "ldots": "…", "ell": "ℓ", "left": "", "right": ""},
    **{name: f" {name} " for name in ("log", "ln", "exp", "min", "max", "sup", "inf", "Pr")},
}
ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "overline": "\u0304", "vec": "\u20d7"}
_GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"  # with one level of braces inside


def typeset(formula: str) -> str:
    """_ and ^ lower and raise the next character, or what stands in braces. Single letters are in italics."""
    text = escape(formula, quote=False).replace("/", "/\u2060")  # no line may end inside a fraction
    text = re.sub(
        r"(?<![A-Za-z&])([A-Za-zαβερℓ][\u0302-\u0304\u20d7]?+)(?![A-Za-z])(?! little)", r"<i>\1</i>", text
    )
    for sign, tag in (("_", "sub"), (r"\^", "sup")):
        text = re.sub(sign + r"(?:\{([^}]*)\}|(<i>.</i>|&\w+;|[^<]))", rf"<{tag}>\1\2</{tag}>", text)
    return text


def from_tex(formula: str) -> str:
    """For `typeset`. A command that it does not know stays as it was typed."""
    formula = re.sub(rf"\\frac{_GROUP}{_GROUP}", lambda m: f"{_bracketed(m[1])}/{_bracketed(m[2])}", formula)
    formula = re.sub(rf"\\sqrt{_GROUP}", lambda m: f"√{_bracketed(m[1])}", formula)
    formula = re.sub(rf"\\binom{_GROUP}{_GROUP}", r"C(\1, \2)", formula)
    formula = re.sub(rf"\\(?:text|operatorname|math[a-z]+){_GROUP}", r"\1", formula)
    formula = re.sub(r"\\([A-Za-z]+|[%,])", _sign, formula)
    accented = rf"\\(?:wide)?({'|'.join(ACCENTS)})(?: +(\w)|\{{(\w)\}})"
    return re.sub(accented, lambda m: (m[2] or m[3]) + ACCENTS[m[1]], formula)


def _bracketed(part: str) -> str:
    return part if re.fullmatch(r"(\\[A-Za-z]+|\w|[\d.]+)([_^]\w)?", part) else f"({part})"


def _sign(command: re.Match[str]) -> str:
    name = command[1]
    if name in name2codepoint and name not in TEX_NAMES | ACCENTS:
        return chr(name2codepoint[name])
    return (TEX_NAMES | {"%": "%", ",": " "}).get(name, command[0])


def from_markdown(text: str) -> str:
    """With formulas between dollar signs. It has no images, and links only to the web."""
    return str(_markdown().render(text)).strip()


def as_markdown(plain: str) -> str:
    """What `from_markdown` shows as this very text."""
    text = re.sub(r"[\\`*_$\[\]<>&#]", r"\\\g<0>", plain)
    text = re.sub(r"(?m)^( *\d*)([-+=~]|(?<=\d)[.)])", r"\1\\\2", text)  # lists, rules and fences
    return re.sub(r"(?m)^[ \t]+", lambda indent: "\u00a0" * len(indent[0]), text)


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser: Any = MarkdownIt("commonmark", {"html": False, "breaks": True}).disable("image")
    parser.use(
        dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
    )
    parser.disable("math_block")
    parser.validateLink = lambda address: address.lower().startswith(("http://", "https://"))
    for rule in ("math_inline", "math_inline_double"):
        parser.add_render_rule(rule, lambda _, tokens, i, *rest: typeset(from_tex(tokens[i].content)))
    return parser
