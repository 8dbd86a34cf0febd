"""One HTML file that needs no other."""

from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from ruleslawyer.book.document import Document
from ruleslawyer.book.writers.data import document_data


def html(document: Document) -> str:
    here = files(__package__)
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(here.joinpath("page.html.j2").read_text("utf-8"))
    return template.render(document_data(document), style=here.joinpath("page.css").read_text("utf-8")) + "\n"
