"""The order in which setups run."""

from ruleslawyer.core.declarations import written_name
from ruleslawyer.syntax import tree as t
from ruleslawyer.typecheck.context import Errors
from ruleslawyer.typecheck.entries import Entry


def with_setups_in_order(entries: dict[str, Entry], errors: Errors) -> dict[str, Entry]:
    """The host's come first, and one that says `before` or `after` stands next to the one that it names."""
    setups = sorted((x for x in entries.values() if isinstance(x.line.head, t.Setup)), key=lambda x: not x.line.host)
    moments = {x: head.moment for x in setups if isinstance(head := x.line.head, t.Setup) and head.moment}
    placed, waiting = [entry for entry in setups if entry not in moments], list(moments)
    while waiting:
        names = [written_name(entry.name) for entry in placed]
        entry = next((entry for entry in waiting if moments[entry].name.text in names), waiting[0])
        waiting.remove(entry)
        word, name = moments[entry].word, moments[entry].name
        at = len(placed)
        if name.text not in names:
            known = {written_name(other.name) for other in setups}
            message = (
                "These setups wait for each other."
                if name.text in known
                else f"There is no setup called `{name.text}`."
            )
            errors.misspelt(name, message, known - {name.text})
        elif word == "before":
            at = names.index(name.text)
        else:
            earlier = [
                other for other in placed if other in moments and moments[other].span.text == moments[entry].span.text
            ]
            at = 1 + max(n for n, other in enumerate(placed) if names[n] == name.text or other in earlier)
        placed.insert(at, entry)
    following = iter(placed)
    ordered = (next(following) if isinstance(entry.line.head, t.Setup) else entry for entry in entries.values())
    return {entry.name: entry for entry in ordered}
