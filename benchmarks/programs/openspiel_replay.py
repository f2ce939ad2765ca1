"""The baseline: OpenSpiel checks each action of each hand in a file of JSON action lists."""

import json
import sys

import pyspiel


def main(path: str) -> None:
    game = pyspiel.load_game("euchre")
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            for actions in json.loads(line):
                state = game.new_initial_state()
                apply = state.apply_action_with_legality_check
                for action in actions:
                    apply(action)
                assert state.is_terminal()


if __name__ == "__main__":
    main(sys.argv[1])
