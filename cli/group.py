"""A group of commands that says where a misplaced word belongs."""

from typing import Any

from typer.core import TyperGroup

_OF_EVERY_COMMAND = ("--db", "--json")


class Group(TyperGroup):
    # The context's class is Click's in some versions of Typer, and a private one in others.
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        first = args[0].partition("=")[0] if args else ""
        if first in _OF_EVERY_COMMAND:
            ctx.fail(f"Put {first} after the command, as in: dst ontology list --db shop.db --json")
        if first not in self.commands:
            for name, command in self.commands.items():
                if first in getattr(command, "commands", ()):
                    ctx.fail(f"No command '{first}' here. Write: dst {name} {first}")
        return super().parse_args(ctx, args)
