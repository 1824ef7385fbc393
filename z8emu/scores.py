"""High scores, in one SQLite file that every board and process shares.

Each call opens the file, does one transaction and closes it. So a board holds no descriptor and
can be copied, and a score is on the disk by the time `add` returns True. Calls come from a server's
event loop, so they give up on another process's lock almost at once and say so.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from terminal_client.text import printable
from z8emu.errors import Z8Error

if TYPE_CHECKING:
    from sqlite3 import Connection

FILE_NAME = "scores.sqlite"
FORMAT_VERSION = 1
MAX_INITIALS, MAX_NAME, MAX_POINTS = 3, 32, 999_999_999

_APPLICATION_ID = int.from_bytes(b"Z8sc")
_CREATE = (
    """CREATE TABLE scores (
        game TEXT NOT NULL, difficulty TEXT NOT NULL, initials TEXT NOT NULL,
        points INTEGER NOT NULL, day TEXT NOT NULL DEFAULT (date('now', 'localtime')))""",
    "CREATE INDEX ranking ON scores (game, difficulty, points DESC)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


class Score(NamedTuple):
    game: str
    difficulty: str
    initials: str
    points: int
    #: When it was saved, as 2027-01-31. Empty for a score that is only in memory.
    day: str = ""


class _Locked(Z8Error):
    """Another process is using the file just now."""


class Scores:
    """With no `data_dir`, scores last only as long as this object.

    `patience` is how many seconds a call waits for another process. A file that cannot be used
    raises Z8Error, as "PATH: reason", and is left as it is.
    """

    def __init__(self, data_dir: Path | None = None, patience: float = 0.02) -> None:
        self.path = data_dir / FILE_NAME if data_dir else None
        self._patience = patience
        self._in_memory: list[Score] = []

    def add(self, game: str, initials: str, points: int, difficulty: str = "normal") -> bool:
        """Record a score. False means that the file was locked: try again in a later step."""
        if not 0 <= points <= MAX_POINTS:
            raise ValueError(f"a score is 0 to {MAX_POINTS} points, not {points}")
        score = _plain((game, difficulty, initials, points, ""))
        if self.path is None:
            self._in_memory.append(score)
            return True
        try:
            with self._transaction(self.path, writing=True) as database:
                if _is_empty(database, self.path):
                    for statement in _CREATE:
                        database.execute(statement)
                database.execute(
                    "INSERT INTO scores (game, difficulty, initials, points) VALUES (?, ?, ?, ?)",
                    score[:4],
                )
        except _Locked:
            return False
        return True

    def best(self, game: str, difficulty: str = "normal", count: int = 10) -> list[Score]:
        """The highest scores, best first. Of two equal scores the earlier ranks higher."""
        if self.path is None:
            scores = [score for score in self._in_memory if score[:2] == (game, difficulty)]
            return sorted(scores, key=lambda score: -score.points)[:count]
        ranking = "WHERE game = ? AND difficulty = ? ORDER BY points DESC, rowid LIMIT ?"
        return self._select(self.path, ranking, game, difficulty, count)

    def tables(self) -> list[tuple[str, str]]:
        """Each game and difficulty that has a score."""
        path = self.path
        scores = self._select(path, "GROUP BY game, difficulty") if path else self._in_memory
        return sorted({(score.game, score.difficulty) for score in scores})

    def _select(self, path: Path, clauses: str, *values: str | int) -> list[Score]:
        with _reported(path):
            if not path.exists():
                return []
        with self._transaction(path, writing=False) as database:
            if _is_empty(database, path):
                return []
            query = f"SELECT game, difficulty, initials, points, day FROM scores {clauses}"
            rows = database.execute(query, values).fetchall()
        if not all(isinstance(row[3], int) and 0 <= row[3] <= MAX_POINTS for row in rows):
            raise Z8Error(f"{path}: the file is damaged")
        return [_plain(row) for row in rows]

    @contextmanager
    def _transaction(self, path: Path, writing: bool) -> "Iterator[Connection]":
        import sqlite3

        try:
            with _reported(path):
                path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(path, self._patience, isolation_level=None)) as database:
                database.execute("PRAGMA synchronous = EXTRA")
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                # A write could spread damage that it does not itself run into.
                if writing and database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise Z8Error(f"{path}: the file is damaged")
                yield database
                database.execute("COMMIT")
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                raise _Locked(f"{path}: another program has the file locked") from None
            reasons = {
                sqlite3.SQLITE_FULL: "the disk is full",
                sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
                sqlite3.SQLITE_CANTOPEN: "the file cannot be opened or created",
                sqlite3.SQLITE_IOERR: "the disk cannot be read or written",
            }
            raise Z8Error(f"{path}: {reasons.get(code, 'the file is damaged')}") from None


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Z8Error(f"{path}: {str(error.strerror).lower()}") from None


def _is_empty(database: "Connection", path: Path) -> bool:
    """Whether the file has yet to be set up. One that is not ours to use raises Z8Error."""
    application, version, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application == version == tables == 0:
        return True
    if version > FORMAT_VERSION:
        raise Z8Error(f"{path}: the file is from a newer z8emu (format {version})")
    if (application, version) != (_APPLICATION_ID, FORMAT_VERSION):
        raise Z8Error(f"{path}: the file is not a z8emu score table")
    return False


def _plain(row: tuple[object, object, object, int, object]) -> Score:
    """Anyone may have written these, so they become short, printable text."""
    game, difficulty, initials, day = (
        printable(str(text)[:MAX_NAME]) for text in (*row[:3], row[4])
    )
    return Score(game, difficulty, initials[:MAX_INITIALS], row[3], day)
