"""Note what a release does, so that later ones can be held to it.

With that release first on the path: `python tests/released/capture.py FOLDER_OF_ITS_SAMPLES OUTPUT.json.gz`.
"""

import contextlib
import csv
import gzip
import inspect
import io
import json
import shutil
import sys
import tempfile
from pathlib import Path

import click
from click.testing import CliRunner

import ukarec
from ukarec.cli import main

GAMES = ("uka-game.json", "euchre-game.json", "disputed.json", "four-piles.log", "club-night.log", "score-sheet.csv")
SEASON = "season.jsonl.gz"
TABLES = (
    "player", "partnership", "standings", "pair-standings", "head-to-head", "outcome", "seat", "round", "turn-up",
    "trumps", "rules", "dealer", "alone", "alone-trumps",
)  # fmt: skip
PRESETS = ("uka", "euchre", "british", "two-handed", "cutthroat")
JSON = "--format json"

#: Each scenario's commands run in order, in a folder that holds the samples.
SCENARIOS = {
    **{
        sample: [
            f"validate {sample} {JSON}",
            f"validate {sample} --strict --quiet {JSON}",
            f"validate {sample} --rules euchre --rule target=11 --force-rules {JSON}",
            f"replay {sample} {JSON}",
            f"replay {sample} --hand 1 --analyse {JSON}",
            f"replay {sample} --seat N --html page.html",
            f"audit {sample} {JSON}",
            f"audit {sample} --hand 1 --player E --trick 2 {JSON}",
            f"audit {sample} --html audit.html",
            f"solve {sample} --game 1 --hand 1 {JSON}",
            f"ruling {sample} --game 1 --hand 1 --points 0-2 --by Referee --reason Renege -o ruled.json",
            "convert ruled.json --to jsonl",
            f"convert {sample} --to json",
            f"convert {sample} --game 1 --to egn",
            f"convert {sample} --to csv",
            f"convert {sample} -o copy.log",
            "convert copy.log --to jsonl",
            f"stats {sample} {JSON}",
            f"stats {sample} --by standings {JSON}",
            *(f"facts {sample} --per {row}" for row in ("game", "hand", "seat", "bid")),
        ]
        for sample in GAMES
    },
    "best play": [
        f"solve uka-game.json {JSON}",
        f"solve uka-game.json --hand 2 --move 9 {JSON}",
        f"stats uka-game.json --by luck {JSON}",
    ],
    "season": [
        f"validate {SEASON} --jobs 2 {JSON}",
        f"archive add club.db {SEASON} {JSON}",
        *(f"stats club.db --by {table} {JSON}" for table in TABLES),
        f"stats {SEASON} --by standings --match-points score --tie-breaks wins,head_to_head {JSON}",
        f"stats club.db --outcome loner --ruleset uka --no-findings {JSON}",
        f"archive list club.db {JSON}",
        "facts club.db --per game",
    ],
    "archive": [
        f"archive add club.db club-night.log score-sheet.csv disputed.json {JSON}",
        f"archive add club.db club-night.log {JSON}",
        "ruling disputed.json --hand 1 --points 2-0 -o ruled.json",
        f"archive add club.db ruled.json {JSON}",
        f"archive alias club.db Ben Benjamin {JSON}",
        f"archive alias club.db {JSON}",
        f"archive show club.db 1 {JSON}",
        "archive show club.db 1 --record",
        "archive export club.db",
        "archive export club.db --full -o backup.jsonl",
        "archive add restored.db backup.jsonl",
        f"stats restored.db {JSON}",
        "archive remove club.db 2",
        f"archive list club.db {JSON}",
        f"archive verify club.db --rebuild {JSON}",
    ],
    "pages": [
        "chart uka-game.json -o score.png",
        "chart club-night.log --kind standings -o standings.svg",
        "report club-night.log --title Friday -o report.html",
    ],
    "no source": [
        *(f"rules {preset} {JSON}" for preset in PRESETS),
        f"rules euchre --rule deals=8 --rule all_pass=stick {JSON}",
        "simulate -n 2 --fault renege -o simulated.jsonl",
        "validate simulated.jsonl -q",
        "schema -o schema.json",
        *(f"sheet --layout {layout} -o {layout}.csv" for layout in ("game", "hand", "player")),
        "record live.json < four-piles.log",
        f"validate live.json {JSON}",
        f"validate missing.json {JSON}",
        "convert uka-game.json -o uka-game.json",
    ],
}

#: The members that docs/api.md made public, besides the fields of the record's models.
MEMBERS = {
    "Entry": "source number line game findings",
    "Finding": "code severity message hand move trick seat line cell evidence to_dict",
    "Game": "to_dict player_name",
    "HandReplay": "number record findings dealer maker trump alone lone_defender maker_tricks trick_winners outcome "
    "points computed_points score steps",
    "Replay": "game hands findings valid finished winner score score_known points steps",
    "Rules": "preset seats sides of changed to_dict",
    "Step": "hand move text phase turn dealer turn_up trump maker sitting_out cards trick table trick_winner "
    "tricks_won findings legal_moves to_dict",
}


def _data(line, stdout):
    """A command's output as data, or None where it is text for people."""
    if line.startswith("facts") or line.endswith("--to csv"):
        return list(csv.DictReader(io.StringIO(stdout.lstrip("\ufeff"))))
    for parse in (lambda: [json.loads(row) for row in stdout.splitlines()], lambda: [json.loads(stdout)]):
        with contextlib.suppress(ValueError):
            return parse()
    return None


def run_scenario(commands, samples):
    results = []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(samples, folder, dirs_exist_ok=True)
        for line in commands:
            words, _, typed = line.partition(" < ")
            given = Path(typed).read_bytes() if typed else None
            result = CliRunner().invoke(main, words.split(), input=given, catch_exceptions=False)
            results.append({"command": line, "exit_code": result.exit_code, "output": _data(line, result.stdout)})
    return results


def flags(command=main, name="ukarec"):
    """Each command's arguments in order, and its options by spelling."""
    options = {
        spelling: {
            "takes_a_value": not option.is_flag,
            "required": option.required,
            "repeatable": option.multiple,
            "choices": list(getattr(option.type, "choices", ())),
        }
        for option in command.params
        if isinstance(option, click.Option)
        for spelling in (*option.opts, *option.secondary_opts)
    }
    arguments = [[one.nargs, one.required] for one in command.params if isinstance(one, click.Argument)]
    found = {name: {"options": options, "arguments": arguments}}
    if isinstance(command, click.Group):
        context = click.Context(command)
        for inner in command.list_commands(context):
            found |= flags(command.get_command(context, inner), f"{name} {inner}")
    return found


def _parameters(function):
    return [[one.name, one.kind.name, repr(one.default)] for one in inspect.signature(function).parameters.values()]


def api():
    """The parameters of each public function and method, and the members of each public class."""
    found = {}
    for name in ukarec.__all__:
        thing = getattr(ukarec, name)
        found[name] = _parameters(thing) if inspect.isfunction(thing) else []
        fields = [*getattr(thing, "model_fields", ()), *getattr(thing, "__dataclass_fields__", ())]
        for member in [*getattr(thing, "model_fields", ()), *MEMBERS.get(name, "").split()]:
            if member in fields or hasattr(thing, member):
                method = None if member in fields else getattr(thing, member)
                found[f"{name}.{member}"] = _parameters(method) if inspect.isfunction(method) else []
    return found


def api_results(samples):
    """What the documented members hold for the sample with a dispute."""
    [entry] = ukarec.scan(Path(samples) / "disputed.json")
    replay = ukarec.replay(entry.game)
    plain = [name for name in MEMBERS["HandReplay"].split() if name not in ("record", "findings", "steps")]
    audit = ukarec.audit(replay)
    return {
        "replay": [replay.valid, replay.finished, replay.winner, replay.score, replay.score_known, replay.points],
        "hands": [{name: getattr(hand, name) for name in plain} for hand in replay.hands],
        "findings": [finding.to_dict() for finding in replay.findings],
        "legal_moves": [step.legal_moves() for step in replay.hands[0].steps()],
        "audit": [audit.has_faults, audit.winner_changes, audit.to_dict()],
        "solve": ukarec.solve(replay.hands[0]).to_dict(),
        "dumps": json.loads(ukarec.dumps(entry.game)),
    }


if __name__ == "__main__":
    samples = Path(sys.argv[1]).resolve()
    captured = {
        "scenarios": {name: run_scenario(commands, samples) for name, commands in SCENARIOS.items()},
        "flags": flags(),
        "api": api(),
        "api_results": api_results(samples),
    }
    Path(sys.argv[2]).write_bytes(gzip.compress(json.dumps(captured).encode(), mtime=0))
