"""The words around a table, which may name its die."""

import re

from ruleslawyer.prose.document import Paragraph, Section
from ruleslawyer.prose.rolls.listing import Setting
from ruleslawyer.prose.sentences import split_sentences
from ruleslawyer.prose.text import Text

_BLOCKS_BEFORE, _BLOCKS_AFTER = 5, 2
_REACH = 1500


def introduced_by(text: Text) -> tuple[str, ...]:
    """The last sentence, and the one before it if the last only points to what follows."""
    sentences = [sentence.plain for sentence in split_sentences(text[-_REACH:])]
    points_on = sentences and re.search(r"\b(?:consult|table|chart|below|following|results?)\b|:$", sentences[-1])
    return tuple(reversed(sentences[-2 if points_on else -1 :]))


def setting_of(section: Section, index: int) -> Setting:
    """For the block at `index` of the section."""
    before = section.blocks[max(0, index - _BLOCKS_BEFORE) : index]
    after = section.blocks[index + 1 : index + 1 + _BLOCKS_AFTER]
    introduction: list[str] = []
    for block in reversed(before):
        if not isinstance(block, Paragraph):
            break
        introduction += introduced_by(block.text)
        if len(block.text) > 60 or block.text.written[-1] in ".:!":
            break
    if section.title and index <= 1 and all(isinstance(block, Paragraph) for block in before):
        introduction.append(section.title.text.plain)
    texts = [block.text for block in (*reversed(before), *after) if isinstance(block, Paragraph)]
    for outer in section.lineage[:3]:
        texts += [outer.title.text] if outer.title else []
        if outer is not section:
            texts += [block.text for block in outer.blocks[-2:] if isinstance(block, Paragraph)]
    return Setting(tuple(introduction), tuple(text[-_REACH:].plain for text in texts))
