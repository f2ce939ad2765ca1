"""Where the program keeps things. None is in its own folder, which a newer version may replace."""

from pathlib import Path
from typing import NamedTuple

import platformdirs


class Places(NamedTuple):
    documents: Path
    #: For this user's eyes only, and safe to delete: it holds no club but the sample.
    own: Path

    @classmethod
    def of_this_user(cls) -> "Places":
        return cls(platformdirs.user_documents_path(), platformdirs.user_data_path("ukarec-desktop", appauthor=False))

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
