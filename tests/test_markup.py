import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.common.markup import as_markdown, from_markdown


def shown(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup)).replace("\u2060", "").strip()


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        (r"$\rho \le 1/\sqrt{n}$", "ρ ≤ 1/√n"),
        (r"$\frac{a+b}{\varepsilon^2}$", "(a+b)/ε2"),
        (r"$$\chi^2 < \infty$$", "χ2 < ∞"),
        (r"$\unknown + \frac{$", r"\unknown + \frac{"),
        (r"$\tilde{O}(\hat p) \mathbb{E} \bar{\mu} \binom{n}{2}$", "O\u0303(p\u0302) E μ\u0304 C(n, 2)"),
        ("It costs $5, or $10 with fees.", "It costs $5, or $10 with fees."),
    ],
)
def test_formulas(typed, seen):
    assert shown(from_markdown(typed)) == seen


def test_markdown_and_raised_letters():
    assert from_markdown("**a** $n^{2/3}$") == "<p><strong>a</strong> <i>n</i><sup>2/\u20603</sup></p>"


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "$<img src=x>$ $a^<b>$",
        "![picture](file:///secret.png)",
        "[link](javascript:alert(1)) [share](smb://host/a) <file:///secret>",
    ],
)
def test_an_authors_html_images_and_odd_links_stay_text(text):
    assert set(re.findall(r"<(\w+)", from_markdown(text))) <= {"p", "i", "sup"}


@given(st.text("ab1 \n.)*_$`#<>[]()&\\-+=~!;:/", max_size=30))
@settings(derandomize=True, max_examples=400)
def test_the_plain_text_of_an_old_lesson_is_shown_as_it_was(plain):
    assert shown(from_markdown(as_markdown(plain))).split() == plain.split()
