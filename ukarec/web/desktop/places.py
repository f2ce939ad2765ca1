"""Where the program keeps things. None is in its own folder, which a newer version may replace."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

import platformdirs


class Places(NamedTuple):
    documents: Path
    #: For this user's eyes only, and safe to delete: it holds no club but the sample.
    own: Path
    #: The folder of the built program.
    program: Path | None = None

    @classmethod
    def of_this_user(cls) -> "Places":
        own = platformdirs.user_data_path("ukarec-desktop", appauthor=False)
        program = Path(os.path.realpath(sys.executable)).parent if getattr(sys, "frozen", False) else None
        return cls(platformdirs.user_documents_path(), own, program)

    def is_in_program(self, path: Path) -> bool:
        """Not if the program was unpacked loose among the documents, since nobody would replace that folder."""
        if self.program is None or Path(os.path.realpath(self.documents)).is_relative_to(self.program):
            return False
        return Path(os.path.realpath(path)).is_relative_to(self.program)

    @property
    def clubs(self) -> Path:
        # Not "ukarec", which is what the program's folder would be called if it were unpacked among the documents.
        return self.documents / "ukarec clubs"

    @property
    def remembered(self) -> Path:
        return self.own / "clubs.json"

    @property
    def sample(self) -> Path:
        return self.own / "sample.db"

    @property
    def log(self) -> Path:
        return self.own / "ukarec.log"

    @property
    def lock(self) -> Path:
        return self.own / "lock"

    @property
    def running(self) -> Path:
        """Holds the link to the server while there is one."""
        return self.own / "running"

    @property
    def font_cache(self) -> Path:
        return self.own / "fonts"
