"""Word a suggested setting as the flag that sets it."""

from dataclasses import replace

from ukarec.model.errors import Suggestion, listed, quoted
from ukarec.model.findings import Finding

#: For a suggestion with no values, where there is more to say than the flag's name or there is no such flag.
_SENTENCES = {
    "column": 'Say what a heading means like --column "Visitors=pair 2". `ukarec preview` shows each column.',
    "word": 'Say what a word stands for like --word "Green=side 1".',
    "mappings": "`ukarec archive mappings` shows or forgets it.",
    "rules": "Use --rules to choose others.",
    "force_rules": "Add --force-rules to replace them.",
    "ruleset": "To choose among the games, use --ruleset.",
    "game": "Pick a game with --game.",
    "hand": "Give it with --hand N.",
    "follow": "Add --replace to make the archive follow the file.",
    "damaged": "`ukarec archive backups` lists them, and `ukarec archive verify` says more.",
    "go_back": "Add --replace to go back to what it says.",
    "replace": "Add --replace to replace it.",
    "points": "Give the decision with --points.",
    "rebuild": "Add --rebuild, and reading is quicker.",
    "validate": "`ukarec validate` lists the games there.",
    "all_findings": "`ukarec validate` lists them all.",
    "all_rows": "`ukarec stats` lists them all.",
    "archive_list": "`ukarec archive list` shows its games.",
    "archive_doubts": "Settle it with `ukarec archive answer`, `merge` or `separate`.",
    "list_doubts": "`ukarec archive doubts` lists them.",
    "dismiss_upgrade": "`ukarec archive upgraded --dismiss` stops this message.",
    "archive_add": "To put games in it, use `ukarec archive add`.",
    "new_archive": "`ukarec archive add` makes a new one.",
    "undo_piles": 'Type it, or "undo" the piles given so far.',
    "new_game": 'If a new game starts here, type "undo", then "new game".',
}


def with_flags(message: str, suggestion: Suggestion | None) -> str:
    """The message, then a sentence such as `Use --date-order dmy or --date-order mdy.`"""
    if suggestion is None:
        return message
    if not suggestion.values and suggestion.setting in _SENTENCES:
        return f"{message} {_SENTENCES[suggestion.setting]}"
    return f"{message} Use {as_options(suggestion)}."


def as_options(suggestion: Suggestion) -> str:
    flag = "--" + suggestion.setting.replace("_", "-")
    always_quoted = suggestion.setting in ("column", "word", "sheet", "team", "prefer")
    uses = [f"{flag} {quoted(value, 200) if always_quoted else value}" for value in suggestion.values]
    # A mapping of columns is needed whole.
    return (" ".join(uses) if suggestion.setting == "column" else listed(uses, "or")) or flag


def worded(findings: list[Finding]) -> list[Finding]:
    """The findings with each suggestion made part of its message."""
    return [
        replace(one, message=with_flags(one.message, one.suggestion), suggestion=None) if one.suggestion else one
        for one in findings
    ]
