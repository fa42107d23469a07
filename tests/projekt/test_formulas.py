import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from kata.pages.answers import markdown


def parsed(text):
    return BeautifulSoup(markdown(text), "html.parser")


def drawn(text):
    return [(formula["display"], formula.text.replace("\N{MINUS SIGN}", "-")) for formula in parsed(text)("math")]


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (r"Gdy $\alpha_1 < p_*$ i **$k^2$**", [("inline", "α1<p*"), ("inline", "k2")]),
        (r"$\hat{y}_i \, \hat{y}_{j}$ $<b>$", [("inline", "y^iy^j"), ("inline", "<b>")]),
        (r"\(\alpha (x)\) i \[ R_1[2] \]", [("inline", "α(x)"), ("block", "R1[2]")]),
        (r"$ \frac{1}{n} $", [("inline", "1n")]),
        ("Za 5$ albo 6 $ mamy $x$", [("inline", "x")]),
        ("$92% > 0{,}9$", [("inline", "92%>0,9")]),
        ("Wzór:\n$$\nG\n=\n1\n- a_1 * b_2\n+ c\n$$\nkoniec", [("block", "G=1-a1*b2+c")]),
        ("Wzór $$ a $$ i $$\n\nb\n\n$$", [("block", "a"), ("block", "b")]),
        ("> $$\n> a\n> + b\n> $$", [("block", "a+b")]),
        ("$$\na\n> b\n$$", [("block", "a>b")]),
        ("| k | v |\n|---|---|\n| $|T|$ | 2 |", [("inline", "|T|")]),
        ("$$\\begin{aligned}\na &= b \\\\\nc &= d\n\\end{aligned}$$", [("block", "a=bc=d")]),
        (r"$\hat{y} \left(1-\frac1n\right)^n \to e$", [("inline", "y^(1-1n)n→e")]),
        (r"$\text{<script>x</script>}$", [("inline", "<script>x</script>")]),
    ],
)
def test_a_formula_is_drawn(text, formulas):
    assert drawn(text) == formulas and not parsed(text)(["ul", "em", "h1", "script"])


@pytest.mark.parametrize(
    "text",
    [
        "5$ i 6$",
        "$5 i $6",
        "5 $ i 6 $",
        r"$\frac{1}{$",
        r"$\frac{1}$",
        "$a}{b$",
        r"$\nieznane *x* _y_$",
        "$$\n\\left( a\n- b\n$$",
        r"$\href{javascript:alert(1)}{a}$",
        r"$\style{position:fixed}{a}$",
        r"$\color{white}a \phantom{b}$",
        r"$\newcommand{\a}{bb}\a$",
        pytest.param("$" + "a" * 2001 + "$", id="too long"),
    ],
)
def test_what_is_no_formula_or_does_not_parse_stays_as_typed(text):
    assert parsed(text).p.get_text("\n") == text and not drawn(text)


@pytest.mark.parametrize("formula", ["2**4 albo 2**6", "2*p*(1-p)", "(1-p)*(1-q)*n", "|x|*2 + 3*|y|", "a * b"])
def test_a_formula_without_dollars_keeps_every_sign(formula):
    html = markdown(f"**Tak**, *bo* {formula} _(ok)_ <b>")
    assert html == f"<p><strong>Tak</strong>, <em>bo</em> {formula} <em>(ok)</em> &lt;b&gt;</p>\n"


@pytest.mark.parametrize("text", ["`$a^2$`", "```\n$a^2$\n```", "    $a^2$"])
def test_code_stays_code(text):
    assert parsed(text).code.text.strip() == "$a^2$"


PIECES = ["$", "$$", "\n", " ", "`", "{", "}", "a", "0", "\\text{", "\\href{", "\\class{", "\\style{", "\\unicode{"]
PIECES += ["<img src=x onerror=y>", "</math>", '"', "&#x3c;b&#x3e;", "&#2;", "\x020\x03", "```", "\\frac", "^"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_no_text_becomes_markup_of_its_own(pieces):
    for tag in parsed(f"${''.join(pieces)}$")():
        assert tag.name in ("p", "br", "pre", "code") or tag.name == "math" or tag.find_parent("math")
        assert tag.name not in ("img", "b") and not {"href", "src", "style", "onerror"} & tag.attrs.keys()
