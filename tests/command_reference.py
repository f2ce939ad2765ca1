"""Write docs/reference/commands.md from the commands' own help: `make generated`."""

from pathlib import Path

import click

from ukarec.cli import main

PATH = Path(__file__).resolve().parent.parent / "docs" / "reference" / "commands.md"
INTRO = """# Commands

This page is generated from `--help` by `make generated`.

{about}

Data goes to standard output and messages to standard error. A closed pipe ends a command quietly with code 141, and
Ctrl-C with 130. Colour and suit signs appear only on a UTF-8 terminal; set `NO_COLOR` to turn them off.

In a folder, files that are not games are skipped with a message, and so are archives. Hidden files are passed over.

For shell completion, add one line to the shell's start-up file:

| Shell | Line |
|---|---|
| bash | `eval "$(_UKAREC_COMPLETE=bash_source ukarec)"` |
| zsh | `eval "$(_UKAREC_COMPLETE=zsh_source ukarec)"` |
| fish | `_UKAREC_COMPLETE=fish_source ukarec \\| source` |
"""


def commands(command=main, parent=None, name="ukarec"):
    context = click.Context(command, parent, name, terminal_width=110, max_content_width=110)
    if parent:
        yield context
    for inner in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from commands(command.get_command(context, inner), context, inner)


def options_of(context):
    records = (parameter.get_help_record(context) for parameter in context.command.params)
    return [record for record in records if record and record[0].startswith("-")]


def table(options):
    rows = (f"| `{flags}` | {meaning.replace('  [', ' [')} |" for flags, meaning in options)
    escaped = ("| " + " | ".join(cell.replace("|", "\\|") for cell in row[2:-2].split(" | ")) + " |" for row in rows)
    return "\n".join(["| Option | |", "|---|---|", *escaped])


def paragraphs(text):
    return "\n\n".join(" ".join(part.replace("\b", "").split()) for part in text.split("\n\n"))


def text():
    contexts = {context.command_path.removeprefix("ukarec "): context for context in commands()}

    def common(*names):
        first, *others = (options_of(contexts[name]) for name in names)
        return [option for option in first if all(option in other for other in others)]

    reading = common("validate", "convert", "archive add")
    filters = [option for option in common("stats", "report", "archive list") if option not in reading]
    groups = {"Reading options": reading, "Filters": filters}
    parts = [INTRO.format(about=paragraphs(main.help.split("\n\n", 1)[1]))]
    for name, context in contexts.items():
        options = options_of(context)
        shared = [title for title, group in groups.items() if all(option in options for option in group)]
        own = [option for option in options if not any(option in groups[title] for title in shared)]
        usage = " ".join(context.command.collect_usage_pieces(context))
        parts.append(f"## ukarec {name}\n\n`ukarec {name} {usage}`\n\n{paragraphs(context.command.help)}\n")
        parts += [table(own) + "\n"] if own else []
        links = " and the ".join(f"[{title.lower()}](#{title.lower().replace(' ', '-')})" for title in shared)
        parts += [f"It also takes the {links}.\n"] if shared else []
    parts += [f"## {title}\n\n{table(group)}\n" for title, group in groups.items()]
    return "\n".join(parts)


if __name__ == "__main__":
    PATH.write_text(text(), "utf-8")
