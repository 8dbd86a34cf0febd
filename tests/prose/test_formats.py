import io
import zipfile

import pytest
from PIL import Image

from ruleslawyer import limits
from ruleslawyer.findings import Refusal
from ruleslawyer.prose.check import check_document
from ruleslawyer.prose.read import document_from_bytes, read_document
from tests.prose import formats
from tests.prose.formats import SAMPLE, WRITERS

EXPECTED = [
    ("missing-tie", "the salt marsh"),
    ("missing-rounding", "the salt marsh"),
    ("gap", "reeds"),
    ("vague", "reeds"),
    ("dangling-reference", "reeds"),
    ("gap", "tides"),
    ("overlap", "tides"),
    ("unreachable", "tides"),
    ("numbering", "setting up"),
    ("term-drift", "setting up"),
]


def findings(name, content):
    return check_document(document_from_bytes(name, content)).findings


def told(name, content):
    return [(f.code, f.subject.lower(), f.severity, f.message.lower()) for f in findings(name, content)]


def refusal(name, content):
    with pytest.raises(Refusal) as raised:
        document_from_bytes(name, content)
    (finding,) = raised.value.findings
    assert (finding.code, finding.file) == ("input", name)
    return finding.message


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_gives_the_same_findings(suffix):
    expected = told("marsh.md", formats.markdown(SAMPLE))
    assert [finding[:2] for finding in expected] == EXPECTED
    if suffix in (".tex", ".typ"):  # any macro may set italics
        expected = [finding for finding in expected if finding[0] != "dangling-reference"]
    assert told("marsh" + suffix, WRITERS[suffix](SAMPLE)) == expected


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_numbers_sentences_alike(suffix):
    def sentences(suffix):
        document = document_from_bytes("marsh" + suffix, WRITERS[suffix](SAMPLE))
        return [(s.heading.lower(), s.number, s.text.shown) for s in document.sentences]

    assert sentences(suffix) == sentences(".md")
    assert ("tides", 3, "1–2 Falling") in sentences(suffix)


@pytest.mark.parametrize(
    "page",
    ['width: 7cm, height: 6cm, margin: 1.2cm, numbering: "1"', 'paper: "a6", flipped: true, columns: 2'],
    ids=["many numbered pages", "two columns"],
)
def test_the_pages_of_a_pdf_make_no_difference(page):
    assert told("marsh.pdf", formats.pdf(SAMPLE, page)) == told("marsh.md", formats.markdown(SAMPLE))


def test_a_finding_in_a_pdf_names_its_page():
    found = findings("marsh.pdf", formats.pdf(SAMPLE, "width: 7cm, height: 6cm, margin: 1cm"))
    assert found[0].label == "(page 1)"
    assert found[-1].label not in ("", "(page 1)")


RETYPINGS = {
    "utf-8 with a BOM": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a BOM": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "straight quotes": lambda text: text.replace("”", '"').replace("’", "'").encode(),
    "hyphens": lambda text: text.replace("–", "-").encode(),
    "long dashes": lambda text: text.replace("–", "—").encode(),
    "hard spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "capitals": lambda text: text.upper().encode(),
}


@pytest.mark.parametrize("way", RETYPINGS)
@pytest.mark.parametrize("suffix", [".md", ".txt", ".html", ".adoc"])
def test_how_a_text_is_saved_makes_no_difference(suffix, way):
    def spots(content):
        return [(f.code, f.severity, f.line, f.column) for f in findings("marsh" + suffix, content)]

    content = WRITERS[suffix](SAMPLE)
    assert spots(RETYPINGS[way](content.decode())) == spots(content)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "Each **player** must place a [crate](crates.html) *near* the jetty."),
        ("a.html", "<p>Each&nbsp;<b>player</b> must\n  place a crate <i>near</i> the jetty.</p>"),
        ("a.tex", "Each \\textbf{player} must % not\nplace a crate \\emph{near} the jetty."),
        ("a.typ", "Eh bién, each *player* must /* not */ place a crate #emph[near] the jetty."),
        ("a.adoc", "Each *player* must place a link:crates.html[crate] _near_ the jetty."),
        ("a.txt", "Each player must place a\ncrate near the jetty."),
    ],
)
def test_places_are_exact_through_markup(name, text):
    (finding,) = findings(name, text.encode())
    assert finding.span.text == "near"


def test_cells_broken_over_lines_are_one_row():
    text = "Roll a D6.\n\n\tResult\n\tWind\n\n\t1 or 2\n\tCalm\n\n\t3 or 4\n\tGusts\n\n\t5\n\tA gale\n"
    (finding,) = findings("wind.txt", text.encode())
    assert (finding.message, finding.line) == ("No row covers a roll of 6 on a D6.", 3)


def test_a_scanned_pdf():
    saved = io.BytesIO()
    Image.new("RGB", (40, 40), "white").save(saved, "PDF")
    assert "scanned" in refusal("scan.pdf", saved.getvalue())


def test_a_locked_pdf():
    keys = b"/O <" + b"ab" * 32 + b"> /U <" + b"cd" * 32 + b">"
    lock = b"trailer\n<< /Encrypt << /Filter /Standard /V 1 /R 2 /P -44 " + keys + b" >>"
    content = formats.pdf(SAMPLE)
    assert content.count(b"trailer\n<<") == 1
    assert "password" in refusal("locked.pdf", content.replace(b"trailer\n<<", lock))


@pytest.mark.parametrize("suffix", [".pdf", ".docx", ".odt"])
def test_a_file_cut_short(suffix):
    assert "damaged" in refusal("cut" + suffix, WRITERS[suffix](SAMPLE)[:300])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("locked.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "password"),
        ("rich.txt", b"{\\rtf1 Rules}", "Rich Text"),
        ("empty.md", b"", "empty"),
        ("blank.txt", b" \n\n", "no text"),
        ("picture.txt", b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "text"),
    ],
)
def test_other_files_that_cannot_be_read(name, content, cause):
    assert cause in refusal(name, content)


def test_a_word_file_that_unpacks_to_too_much(monkeypatch):
    saved = io.BytesIO(formats.word(SAMPLE))
    with zipfile.ZipFile(saved, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/media/padding.bin", bytes(3_000_000))
    monkeypatch.setattr(limits, "DOCX_UNPACKED_BYTES", 2_000_000)
    assert "limit of 2 MB" in refusal("large.docx", saved.getvalue())


def test_a_file_over_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PROSE_FILE_BYTES", 1_000_000)
    (tmp_path / "long.txt").write_text("Roll a die. " * 100_000)
    with pytest.raises(Refusal, match="limit of 1 MB"):
        read_document(tmp_path / "long.txt")
