"""Write docs/reference/commands.md from the commands' own help: `make generated`."""

from pathlib import Path

import click

from ukarec.cli import main

PATH = Path(__file__).resolve().parent.parent / "docs" / "reference" / "commands.md"
INTRO = """# Commands

`ukarec COMMAND --help` explains each option, with its values and default. `make generated` writes this list from it.

{about}

Data goes to standard output and messages to standard error. A closed pipe ends a command quietly with code 141, and
Ctrl-C with 130. Colour and suit signs appear only on a UTF-8 terminal; set `NO_COLOR` to turn them off. In a folder,
archives and files that are not games are skipped with a message, and hidden files are passed over. On Windows `*`
and `?` are expanded only in the names of sources, and an output name that Windows cannot keep is refused.

For shell completion, add `eval "$(_UKAREC_COMPLETE=bash_source ukarec)"` to bash's start-up file.
zsh has `zsh_source`, and fish takes `_UKAREC_COMPLETE=fish_source ukarec | source`.

Many commands share these groups of options:
"""


def commands(command=main, parent=None, name="ukarec"):
    context = click.Context(command, parent, name, terminal_width=110, max_content_width=110)
    if parent:
        yield context
    for inner in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from commands(command.get_command(context, inner), context, inner)


def options_of(context):
    options = (one for one in context.command.params if isinstance(one, click.Option) and not one.hidden)
    return [("/".join([*option.opts, *option.secondary_opts]), option.help) for option in options]


def names(options):
    return [f"`{name}`" for name, _ in options]


def paragraphs(text):
    return "\n\n".join(" ".join(part.replace("\b", "").split()) for part in text.split("\n\n"))


def text():
    contexts = {context.command_path.removeprefix("ukarec "): context for context in commands()}

    def common(*names):
        first, *others = (options_of(contexts[name]) for name in names)
        return [option for option in first if all(option in other for other in others)]

    reading = common("validate", "convert", "archive add")
    filters = [option for option in common("stats", "report", "archive list") if option not in reading]
    ranking = [option for option in common("stats", "chart", "report") if option not in [*reading, *filters]]
    groups = {"reading": reading, "filters": filters, "ranking": ranking}
    lines = [INTRO.format(about=paragraphs(main.help.split("\n\n", 1)[1]))]
    lines += [f"- *{title}*: {', '.join(names(group))}" for title, group in groups.items()]
    lines.append("\n## Each command\n")
    for name, context in contexts.items():
        if isinstance(context.command, click.Group):
            continue
        options = options_of(context)
        shared = [title for title, group in groups.items() if all(option in options for option in group)]
        own = [option for option in options if not any(option in groups[title] for title in shared)]
        usage = " ".join([name, *context.command.collect_usage_pieces(context)[1:]])
        summary = context.command.get_short_help_str(limit=200)
        lines.append(
            f"- **`{usage}`** {summary} {', '.join([*names(own), *(f'*{title}*' for title in shared)])}".strip()
        )
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PATH.write_text(text(), "utf-8")
