"""PDF files with a text layer. Letters are put back into lines and cells, and read as typed text."""

from collections import Counter
from itertools import pairwise

from ruleslawyer.prose.document import Content
from ruleslawyer.prose.readers.pdf_letters import pages_of
from ruleslawyer.prose.readers.pdf_lines import leaves_table, lines_of, mend_broken_tables, without_margins
from ruleslawyer.prose.readers.typed import read_typed
from ruleslawyer.sources import Source, Unreadable


def read_pdf(name: str, content: bytes) -> Content:
    drawn = pages_of(content)
    pages = without_margins([lines_of(page) for page in drawn])
    mend_broken_tables(pages, [page.height for page in drawn])
    lines = [line for page in pages for line in page]
    letters = "".join(line.text for line in lines)
    if not letters.strip():
        raise Unreadable("This PDF has no text layer: it looks scanned. Run text recognition (OCR) on it first.")
    if letters.count("\ufffd") > len(letters) / 3:
        raise Unreadable("The fonts of this PDF do not say which letters they show. Run text recognition (OCR) on it.")
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[round(line.first.size)] += len(line.text)
    body = sizes.most_common(1)[0][0]
    ranks = sorted((size for size in sizes if size > body), reverse=True)
    steps = sorted(b.first.base - a.bottom for a, b in pairwise(lines) if b.first.base - a.bottom > body * 0.9)
    leading = min(steps[len(steps) // 4], body * 1.5) if steps else body
    written: list[str] = []
    headings: dict[int, int] = {}
    styles: set[str] = set()
    first_lines = []
    above = earlier = None
    for page in pages:
        first_lines.append(len(written))
        for line in page:
            size, text = round(line.first.size), line.text
            step = line.first.base - above.bottom if above else 0
            apart = above is None or step > leading * 1.2 * max(1, size / body) or step < 0
            stands_out = size > body or (line.first.bold and apart and text[-1] not in ".,;:")
            is_heading = stands_out and len(line.cells) == 1 and len(text) < 80 and any(map(str.isalpha, text))
            if (
                is_heading
                and not apart
                and len(written) - 1 in headings
                and above
                and above.first.size == line.first.size
            ):
                written[-1] += " " + text
            else:
                in_table = above is not None and len(above.cells) > 1 and len(line.cells) > 1
                if earlier and above and leaves_table(earlier, above, line):
                    written += ["", ""]
                written += ["", text] if apart and written and not in_table else [text]
            if is_heading:
                headings[len(written) - 1] = min(6, ranks.index(size) + 1 if size > body else len(ranks) + 1)
            elif len(line.cells) == 1 or (above and len(above.cells) > 1):
                styles.update(*(piece.styles for cell in line.cells for piece in cell))
            earlier, above = above, line
    source = Source(name, "\n".join(written))
    found = read_typed(source, headings)
    found.styles |= styles | {"underline"}  # a line under a word is a drawing, which is not read
    found.pages = [source.line_starts[line] if line < len(written) else len(source.text) for line in first_lines]
    found.pictured_pages = [at + 1 for at, page in enumerate(drawn) if page.is_picture and not pages[at]]
    return found
