"""Read and replay every game in a file through the public API."""

import sys

import ukarec

if __name__ == "__main__":
    sys.exit(not all(ukarec.replay(game).valid for game in ukarec.read(sys.argv[1])))
