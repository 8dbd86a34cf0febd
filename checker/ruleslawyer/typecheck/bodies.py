"""The lines that say how a piece stands on a field: `base`, `shape`, `faces` and `blocks sight`."""

from collections.abc import Sequence
from dataclasses import replace

from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.model import declarations as md
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.nodes import unbracketed
from ruleslawyer.typecheck import written_types as written
from ruleslawyer.typecheck.folding import fold
from ruleslawyer.typecheck.lines import line_fields
from ruleslawyer.typecheck.scope import FIXED, Scope


def picked_fields(head: t.Node) -> list[str]:
    """The fields that the line gives a piece, and that its placer picks."""
    if isinstance(head, tt.Shape):
        return [name for name, node in _sides(head).items() if isinstance(unbracketed(node), t.Interval)]
    return ["facing"] * isinstance(head, tt.Faces)


def _sides(head: tt.Shape) -> dict[str, t.Node]:
    return {"width": head.first, "depth": head.second} if head.second else {"diameter": head.first}


def body(scope: Scope, lines: Sequence[t.Line]) -> tuple[md.Body, list[md.PieceField]]:
    found, fields, seen = md.Body(), [], set[object]()
    for line in (line for line in lines if isinstance(line.head, tt.BodyLine)):
        head, span = line.head, line.span
        scope.needs_field(span)
        if (sort := tt.Shape if isinstance(head, tt.Base) else type(head)) in seen:
            message = "A piece has one `base` or one `shape`." if sort is tt.Shape else "This piece says so already."
            raise scope.error(span, message)
        seen.add(sort)
        types: dict[str, ty.Type] = {"facing": ty.FACING} if isinstance(head, tt.Faces) else {}
        if isinstance(head, tt.Base):
            found = replace(found, diameter=_length(scope, head.diameter), is_base=True)
        elif isinstance(head, tt.Shape):
            for name, node in _sides(head).items():
                size: e.Expr | str = name
                if isinstance(ends := unbracketed(node), t.Interval):
                    types[name] = written.declared_type(scope, t.Type(None, ends, None, span=node.span))
                    _length(scope, ends.low or node)
                else:
                    size = _length(scope, node)
                found = replace(found, **{name: size})  # type: ignore[arg-type]
        for name, type_ in types.items():
            first = type_.low if isinstance(type_, ty.RangeType) else e.Literal(0, type=type_, span=span)
            fields.append(md.PieceField(name, type_, first, None, False, **line_fields(scope, line)))
    return replace(found, picked=tuple(field.name for field in fields)), fields


def with_sight(scope: Scope, found: md.Body, it: e.Variable, lines: Sequence[t.Line]) -> md.Body:
    for line in lines:
        if isinstance(head := line.head, tt.BlocksSight):
            if not (found.width or found.diameter):
                message = "A piece with no size is a point, and a point hides nothing."
                raise scope.error(line.span, message, "Give it a line such as `base 1` or `shape 4 by 2`.")
            inner = replace(scope.banning("Play", "continuous"), locals={"it": it})
            test = inner.condition(head.test, "What follows `when`") if head.test else None
            return replace(found, blocks_sight=test or e.Literal(True, type=ty.BOOL, span=line.span))
    return found


def _length(scope: Scope, node: t.Node) -> e.Expr:
    length = scope.banning("The size of a piece", *FIXED, "continuous").number(node, "The size of a piece")
    if (value := fold(scope.context, length)) is not None and value <= 0:
        raise scope.error(node.span, "The size of a piece must be more than 0.", "For a point, leave the line out.")
    return length
