"""Help pages and usage errors without Python's type names, which mean nothing to a rule writer."""

from enum import EnumType
from typing import Any, get_args, get_type_hints

from typer import BadParameter
from typer.core import TyperCommand

from ruleslawyer.english import listed
from ruleslawyer.service.misuse import Misuse


class PlainCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except BadParameter as error:
            if error.message and error.param and (wanted := self._wanted(error.param)):
                ctx.fail(f"{max(error.param.opts, key=len)} takes {wanted}.")
            raise

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BadParameter as error:
            ctx.fail(f"{error.param_hint}: {error.message}" if error.param_hint else error.message)
        except Misuse as error:
            ctx.fail(str(error))

    def _wanted(self, param: Any) -> str:
        hint = get_type_hints(self.callback).get(param.name)
        kinds = (hint, *get_args(hint))
        if int in kinds:
            least = getattr(param.type, "min", None)
            return "a whole number in plain digits" + ("" if least is None else f", {least} or more")
        if float in kinds:
            return "a number, such as 30 or 0.5"
        return listed(_choices(hint), "or") if _choices(hint) else ""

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
    return f"{flags} {param.metavar or '|'.join(_choices(hint)) or 'N'}"


def _choices(hint: Any) -> list[str]:
    enums: list[Any] = [kind for kind in (hint, *get_args(hint)) if isinstance(kind, EnumType)]
    return [member.value for kind in enums for member in kind]


def _meaning(param: Any) -> str:
    default = getattr(param.default, "value", param.default)
    if isinstance(default, bool) or not isinstance(default, str | int) or default == "":
        return str(param.help or "")
    return f"{param.help} [default: {default:{',' if isinstance(default, int) else ''}}]"
