"""One text in each format. A text is a list of ("heading" | "paragraph" | "list" | "table", content)."""

import html
import io
import json

import docx
import odfdo
import typst

SAMPLE = [
    ("heading", "The Salt Marsh"),
    ("paragraph", "After six turns, the player with the most crates wins. A wading model’s Move is halved."),
    ("heading", "Reeds"),
    ("paragraph", "A reed bed wider than 6” counts as dense, and one narrower than 4” counts as thin."),
    ("paragraph", "Each player must place a crate near the jetty. The crates shown in italics are heavy."),
    ("heading", "Tides"),
    ("paragraph", "Roll a D6 each turn."),
    ("table", [["D6", "Water"], ["1–2", "Falling"], ["2–3", "Slack"], ["5–6", "Rising"], ["7", "Flood"]]),
    ("heading", "Setting up"),
    ("paragraph", "Take the following three steps:"),
    ("list", ["Lay out the reeds.", "Moor the punt.", "Hide each loot token.", "Turn one loot counter over."]),
]
ODT_STYLES = [
    '<text:list-style style:name="steps"><text:list-level-style-number text:level="1" style:num-format="1"/>'
    "</text:list-style>",
    '<style:style style:name="struck" style:family="text">'
    '<style:text-properties style:text-line-through-style="solid"/></style:style>',
]


def markdown(parts):
    def written(kind, content):
        if kind == "table":
            head, *rows = [f"| {' | '.join(row)} |" for row in content]
            return "\n".join([head, "| - " * len(content[0]) + "|", *rows])
        if kind == "list":
            return "\n".join(f"{number}. {item}" for number, item in enumerate(content, 1))
        return f"# {content}" if kind == "heading" else content

    return "\n\n".join(written(*part) for part in parts).encode() + b"\n"


def plain(parts):
    def written(kind, content):
        if kind == "table":
            return "\n".join(map("\t".join, content))
        return content.upper() if kind == "heading" else markdown([(kind, content)]).decode().strip()

    return "\n\n".join(written(*part) for part in parts).encode() + b"\n"


def web_page(parts):
    def tagged(tag, texts):
        return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)

    def written(kind, content):
        if kind == "table":
            return "<table>\n" + "".join(f"<tr>{tagged('td', row)}</tr>\n" for row in content) + "</table>"
        if kind == "list":
            return f"<ol>{tagged('li', content)}</ol>"
        return tagged("h1" if kind == "heading" else "p", [content])

    return ("<!doctype html>\n<title>Rules</title>\n" + "\n".join(written(*part) for part in parts)).encode()


def word(parts):
    document = docx.Document()
    for kind, content in parts:
        if kind == "table":
            table = document.add_table(len(content), len(content[0]))
            for row, texts in zip(table.rows, content, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = text
        elif kind == "list":
            for item in content:
                document.add_paragraph(item, style="List Number")
        else:
            document.add_paragraph(content, style="Heading 1" if kind == "heading" else None)
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def pdf(parts, page='paper: "a5"'):
    return typeset(f"#set page({page})\n" + typst_source(parts).decode())


def typst_source(parts):
    def strings(texts):
        return ", ".join(json.dumps(text, ensure_ascii=False) for text in texts)

    def written(kind, content):
        if kind == "table":
            return f"#table(columns: {len(content[0])}, {', '.join(map(strings, content))})"
        if kind == "list":
            return f"#enum({strings(content)})"
        return f"#{'heading' if kind == 'heading' else 'par'}({strings([content])})"

    return "\n\n".join(written(*part) for part in parts).encode()


def latex(parts):
    def written(kind, content):
        if kind == "table":
            rows = "".join(" & ".join(row).replace("–", "--") + " \\\\ \\hline\n" for row in content)
            return f"\\begin{{tabular}}{{l|l}}\n{rows}\\end{{tabular}}"
        if kind == "list":
            return "\\begin{enumerate}\n" + "".join(f"\\item {item}\n" for item in content) + "\\end{enumerate}"
        return f"\\section{{{content}}}" if kind == "heading" else content.replace("”", "''")

    return ("\\documentclass{article}" + "\n\n".join(written(*part) for part in parts)).encode()


def asciidoc(parts):
    def written(kind, content):
        if kind == "table":
            return "|===\n" + "".join(f"|{' |'.join(row)}\n" for row in content) + "|==="
        if kind == "list":
            return "\n".join(f". {item}" for item in content)
        return f"== {content}" if kind == "heading" else content

    return "\n\n".join(written(*part) for part in parts).encode()


def open_document(parts):
    def written(kind, content):
        if kind == "table":
            cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>".format
            rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in content)
            return f"<table:table>{rows}</table:table>"
        if kind == "list":
            item = "<text:list-item><text:p>{}</text:p></text:list-item>".format
            return f'<text:list text:style-name="steps">{"".join(map(item, content))}</text:list>'
        return (
            f'<text:h text:outline-level="1">{content}</text:h>' if kind == "heading" else f"<text:p>{content}</text:p>"
        )

    document = odfdo.Document("text")
    document.body.clear()
    for part in parts:
        document.body.append(odfdo.Element.from_tag(written(*part)))
    for style in ODT_STYLES:
        document.content.get_element("//office:automatic-styles").append(odfdo.Element.from_tag(style))
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def typeset(source):
    return typst.compile(source.encode(), ignore_system_fonts=True)


WRITERS = {".md": markdown, ".txt": plain, ".html": web_page, ".docx": word, ".pdf": pdf}
WRITERS |= {".odt": open_document, ".tex": latex, ".typ": typst_source, ".adoc": asciidoc}
