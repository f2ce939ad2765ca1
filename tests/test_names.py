import ast
from collections import Counter
from pathlib import Path

import ukarec


def test_no_class_name_means_two_things():
    modules = [ast.parse(path.read_text("utf-8")) for path in Path(ukarec.__file__).parent.rglob("*.py")]
    names = Counter(node.name for module in modules for node in module.body if isinstance(node, ast.ClassDef))
    assert "Game" in names
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []
