"""Change one key of a TOML text, and leave the rest as it was written. A path gives each key as the text spells it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.items import Array, Date, InlineTable, Item, SingleKey, Table, Whitespace

#: Strings are matched too, so that a # in one is passed over.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"''' r"""|'''.*?'{3,5}|'[^']*'|(?P<comment>#[^\r\n]*)""", re.DOTALL
)


def with_value(text: str, path: Sequence[str], value: Any) -> str:
    """The text with a key set. A section that it lacks is added at the end."""
    document = _parse(text)
    if len(path) > 1 and path[0] not in document:
        document[path[0]] = tomlkit.table()
    parent, key = _parent(document, path), path[-1]
    if key not in parent:
        _add(parent, key, _item(value))
    elif isinstance(parent[key], Array) and isinstance(value, list):
        _update_array(parent[key], value)
    else:
        parent[key] = _item(value)
    return _with_lost_comments(text, document.as_string())


def without_key(text: str, path: Sequence[str]) -> str:
    document = _parse(text)
    del _parent(document, path)[path[-1]]
    return _with_lost_comments(text, document.as_string())


def with_key_renamed(text: str, path: Sequence[str], name: str) -> str:
    """The text with a key renamed where it stands. One in the middle of dotted keys moves to the end of its table."""
    document = _parse(text)
    # tomlkit has no call that renames, so the key is replaced in the list that it prints from.
    for table in _fragments(document, path[:-1]):
        for index, (key, item) in enumerate(table.body):
            if key is None or key.key != path[-1]:
                continue
            if key.is_dotted():
                return with_value(without_key(text, path), [*path[:-1], name], _parent(document, path)[key].unwrap())
            padding = key.as_string().removeprefix(key.as_string().rstrip())
            renamed = SingleKey(name, sep=key.sep, original=tomlkit.key(name).as_string() + padding)
            table.body[index] = (renamed, item)
            if isinstance(item, Table):
                item.display_name = None
    return document.as_string()


def _parse(text: str) -> Container:
    document = tomlkit.parse(text)
    _keep_spaces_after_dates(document, is_inline=False)
    return document


def _keep_spaces_after_dates(table: Container, is_inline: bool) -> None:
    """tomlkit would print `{ from = 2026-03-01 }` without its last space, changing every season's line."""
    for index, (_, item) in enumerate(list(table.body), 1):
        if isinstance(item, Table | InlineTable):
            _keep_spaces_after_dates(item.value, isinstance(item, InlineTable))
        elif is_inline and isinstance(item, Date) and item.trivia.comment_ws:
            if index == len(table.body):
                table.body.append((None, Whitespace(item.trivia.comment_ws)))
            else:
                item.trivia.trail = item.trivia.comment_ws


def _parent(document: Container, path: Sequence[str]) -> Any:
    table: Any = document
    for key in path[:-1]:
        table = table[key]
    return table


def _fragments(table: Container, path: Sequence[str]) -> Iterator[Container]:
    """Each part of the table at a path: dotted keys and sub-headers can spread one over the text."""
    if not path:
        yield table
        return
    for key, item in table.body:
        if key is not None and key.key == path[0] and isinstance(item, Table | InlineTable):
            yield from _fragments(item.value, path[1:])


def _item(value: Any) -> Item:
    if isinstance(value, dict):
        pairs = [f"{tomlkit.key(key).as_string()} = {_item(one).as_string()}" for key, one in value.items()]
        return _parse(f"table = {{ {', '.join(pairs)} }}\n").body[0][1]
    item: Item = tomlkit.item(value)
    return item


def _add(parent: Any, key: str, item: Item) -> None:
    """Add a key after the last one. tomlkit would put it under the comments that introduce the next section."""
    if isinstance(parent, InlineTable):
        body = parent.value.body
        padding = [body.pop()] if body and isinstance(body[-1][1], Whitespace) else []
        item.trivia.indent = " "
        parent[key] = item
        body.extend(padding)
    elif isinstance(parent, Container):
        parent.body.insert(_end_of_keys(parent), (tomlkit.key(key), item))
    elif isinstance(parent, Table) and not parent.is_super_table():
        parent.value.body.insert(_end_of_keys(parent.value), (tomlkit.key(key), item))
    else:
        parent[key] = item


def _end_of_keys(table: Container) -> int:
    """The index after a table's own keys. With none, that of its first blank line or sub-header."""
    after_keys = blank_line = None
    end = len(table.body)
    for index, (key, item) in enumerate(table.body):
        if key is not None and isinstance(item, Table) and not key.is_dotted():
            end = index
            break
        if key is not None:
            after_keys = index + 1
        elif isinstance(item, Whitespace) and blank_line is None:
            blank_line = index
    return next(index for index in (after_keys, blank_line, end) if index is not None)


def _update_array(array: Array, values: list[Any]) -> None:
    """Change only the elements that differ, so that the others keep their lines and comments."""
    matcher = SequenceMatcher(None, array.unwrap(), values, autojunk=False)
    for action, start, end, new_start, new_end in reversed(matcher.get_opcodes()):
        if action == "equal":
            continue
        for index, value in enumerate(values[new_start:new_end], start):
            if index < end:
                array[index] = value
            else:
                array.insert(index, value)
        for index in reversed(range(start + new_end - new_start, end)):
            del array[index]


def _comments_by_line(text: str) -> dict[int, str]:
    found = (match for match in _STRING_OR_COMMENT.finditer(text) if match["comment"])
    return {text.count("\n", 0, match.start()): match["comment"] for match in found}


def _with_lost_comments(before: str, after: str) -> str:
    """tomlkit drops a comment with the key or element beside it. Put each such line back, commented out."""
    comments = _comments_by_line(before)
    lost = Counter(comments.values()) - Counter(_comments_by_line(after).values())
    if not lost:
        return after
    old_lines, new_lines, lines = before.split("\n"), after.split("\n"), []
    for action, start, end, new_start, new_end in SequenceMatcher(None, old_lines, new_lines, False).get_opcodes():
        for number in range(start, end):
            if action != "equal" and lost[comments.get(number, "")]:
                lost[comments[number]] -= 1
                lines.append(re.sub(r"^(\s*)(?=[^\s#])", r"\1# ", old_lines[number]))
        lines += new_lines[new_start:new_end]
    return "\n".join(lines)
