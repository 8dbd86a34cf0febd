"""Help pages without Python's type names, which mean nothing to a rule writer."""

from enum import EnumType
from typing import Any, get_args, get_type_hints

from typer.core import TyperCommand


class PlainCommand(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = [param for param in self.get_params(ctx) if _is_argument(param)]
        return ["[OPTIONS]", *(_name(each) if each.required else f"[{_name(each)}]" for each in arguments)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        shown = [param for param in self.get_params(ctx) if not getattr(param, "hidden", False)]
        hints = get_type_hints(self.callback)
        for heading, wanted in (("Arguments", True), ("Options", False)):
            params = [param for param in shown if _is_argument(param) == wanted]
            if rows := [(_name(param, hints.get(param.name or "")), _meaning(param)) for param in params]:
                with formatter.section(heading):
                    formatter.write_dl(rows)


def _is_argument(param: Any) -> bool:
    return bool(param.param_type_name == "argument")


def _name(param: Any, hint: Any = None) -> str:
    if _is_argument(param):
        return str(param.metavar or param.name.upper() + "..." * (param.nargs == -1))
    flags = ", ".join(sorted(param.opts, key=len))
    if param.is_flag:
        return flags
    enums: list[Any] = [kind for kind in (hint, *get_args(hint)) if isinstance(kind, EnumType)]
    choices = "|".join(member.value for kind in enums for member in kind)
    return f"{flags} {param.metavar or choices or 'N'}"


def _meaning(param: Any) -> str:
    default = getattr(param.default, "value", param.default)
    if isinstance(default, bool) or not isinstance(default, str | int) or default == "":
        return str(param.help or "")
    return f"{param.help} [default: {default:{',' if isinstance(default, int) else ''}}]"
