"""What LaTeX's common macros do to the words that are printed."""

from ruleslawyer.prose.text import word_set

_HEADINGS = ("section", "subsection", "subsubsection", "paragraph", "subparagraph")
TAGS = {
    **dict.fromkeys(("part", "chapter"), "h1"),
    **{name: f"h{level}" for level, name in enumerate(_HEADINGS, 2)},
    **dict.fromkeys(("textit", "emph"), "i"),
    "textbf": "b",
    "textsuperscript": "sup",
    "caption": "p",
    **dict.fromkeys(("sout", "st", "xout", "deleted", "phantom"), "s"),
}
DEFINES = word_set(
    "newcommand renewcommand providecommand DeclareRobustCommand def gdef newenvironment renewenvironment"
)
ACCENTS = frozenset("\"'`^~")
SIGNS = {
    "le": "≤",
    "ge": "≥",
    "textless": "<",
    "textgreater": ">",
    "textplus": "+",
    "\n": " ",
    "-": "",
    "%": "%",
    "textquotedbl": '"',
    "TeX": "TeX",
    "LaTeX": "LaTeX",
}
SETTINGS = {
    **dict.fromkeys(
        word_set(
            """hline toprule midrule bottomrule endhead endfirsthead endfoot endlastfoot centering raggedright noindent
            addlinespace bfseries itshape small footnotesize relax"""
        ),
        0,
    ),
    **dict.fromkeys(
        word_set(
            """usepackage documentclass input include includegraphics vspace hspace index cite url color rowcolor
            cellcolor cline cmidrule hhline noalign pagestyle thispagestyle fontspec todo title author date SetRow
            SetCell stepcounter newcounter newlength graphicspath"""
        ),
        1,
    ),
    **dict.fromkeys(word_set("setlength addtolength setcounter addtocounter rule fontsize markboth"), 2),
    **dict.fromkeys(word_set("addcontentsline definecolor rowcolors specialrule"), 3),
}
"""Those that print no words of a rule, and how many arguments each takes."""
LEADING_ARGUMENTS = {
    **dict.fromkeys(word_set("textcolor colorbox href parbox raisebox scalebox rotatebox"), 1),
    **dict.fromkeys(word_set("resizebox fcolorbox"), 2),
}
"""How many arguments stand before the one that is printed."""
