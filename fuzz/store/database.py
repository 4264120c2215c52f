"""The SQLite file that holds a campaign. One run writes to it at a time; anyone may read."""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import TracebackType
from typing import IO, Any

from qfuzz.program.errors import UsageError

FILE_NAME = "campaign.db"
APPLICATION_ID = 0x71667A7A  # "qfzz"

# Entry n takes a store from format n to n + 1. Released entries never change.
MIGRATIONS = (
    """
    CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE counts (
        compiler TEXT, version TEXT, axis TEXT, name TEXT, metric TEXT, value REAL NOT NULL,
        PRIMARY KEY (compiler, version, axis, name, metric)
    ) WITHOUT ROWID;
    CREATE TABLE findings (
        id TEXT PRIMARY KEY, request TEXT NOT NULL, data TEXT NOT NULL, hits INTEGER NOT NULL, found_at REAL NOT NULL,
        found_after REAL NOT NULL, in_baseline INTEGER NOT NULL DEFAULT 0, fixed_in TEXT,
        mark TEXT, link TEXT NOT NULL DEFAULT '', merged_into TEXT
    );
    CREATE TABLE clusters (
        id TEXT PRIMARY KEY, family TEXT NOT NULL, request TEXT NOT NULL, hits INTEGER NOT NULL,
        unassigned INTEGER NOT NULL, triages INTEGER NOT NULL, next_at INTEGER NOT NULL, finding TEXT, example TEXT
    );
    CREATE TABLE errors (id TEXT PRIMARY KEY, compiler TEXT, message TEXT, hits INTEGER NOT NULL, example TEXT);
    CREATE TABLE parts (id TEXT PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE corpus (id TEXT PRIMARY KEY, origin TEXT NOT NULL, added_at REAL NOT NULL, program TEXT NOT NULL);
    """,
    """
    ALTER TABLE findings ADD COLUMN change TEXT;
    ALTER TABLE findings ADD COLUMN failed_at REAL;
    ALTER TABLE findings ADD COLUMN fixed_at REAL;
    ALTER TABLE findings ADD COLUMN marked_at REAL;
    ALTER TABLE clusters ADD COLUMN change TEXT;
    UPDATE findings SET failed_at = found_at, change = (
        SELECT change.value FROM meta, json_each(meta.value, '$.changes') AS change
        WHERE meta.key = 'comparison' AND change.key = findings.id
    );
    UPDATE findings SET in_baseline = 1 WHERE change = 'unchanged';
    UPDATE meta SET value = json_remove(value, '$.changes') WHERE key = 'comparison'
    """,
    """
    CREATE TABLE reached (compiler TEXT, version TEXT, probe TEXT, PRIMARY KEY (compiler, version, probe)) WITHOUT ROWID
    """,
)
FORMAT = len(MIGRATIONS)


class StoreError(UsageError):
    pass


class Store:
    """`create` makes the folder if need be. `exclusive` is for a run, and refuses a folder that has one."""

    def __init__(self, folder: Path, *, create: bool = False, exclusive: bool = False) -> None:
        self.folder, self.path = folder, folder / FILE_NAME
        self._lock: IO[str] | None = None
        if not create and not self.path.is_file():
            raise StoreError(f"no campaign in {folder}; start one with `qfuzz run`, or name its folder with --out")
        # A folder may be a stranger's, and a link in it could aim a write at any of the user's files.
        if (create or exclusive) and (link := next(filter(os.path.islink, (self.path, folder / "lock")), None)):
            raise StoreError(f"{link} is a symbolic link, which qfuzz does not write through; put a copy in its place")
        try:
            with self._explained():
                if create:
                    folder.mkdir(parents=True, exist_ok=True)
                if exclusive:
                    self._take_lock()
                self._is_writable = create or (os.access(self.path, os.W_OK) and not self.path.is_symlink())
                # A reader that may write can roll back what a killed run left half done.
                mode = "rwc" if create else "rw" if self._is_writable else "ro"
                self._db = sqlite3.connect(
                    f"{self.path.resolve().as_uri()}?mode={mode}", 60, isolation_level=None, uri=True
                )
                self._db.row_factory = sqlite3.Row
                self._check_and_migrate(thorough=exclusive)
        except BaseException:
            self.close()
            raise

    def _take_lock(self) -> None:
        self._lock = open(self.folder / "lock", "a")  # noqa: SIM115 - held until close
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StoreError(
                f"another run is using {self.folder}; wait for it, or name another folder with --out"
            ) from None

    def _check_and_migrate(self, thorough: bool) -> None:
        owner, version = (
            self._db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
        if owner != APPLICATION_ID and self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise StoreError(f"{self.path} is not a qfuzz campaign; name another folder with --out")
        if version > FORMAT:
            raise StoreError(f"{self.path} has format {version}, and this qfuzz reads up to {FORMAT}; upgrade qfuzz")
        if thorough and self._db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise sqlite3.DatabaseError("its pages are inconsistent")
        if version < FORMAT:
            if not self._is_writable:  # a read-only folder is migrated in memory
                stored, self._db = self._db, sqlite3.connect(":memory:", isolation_level=None)
                with contextlib.closing(stored):
                    stored.backup(self._db)
                self._db.row_factory = sqlite3.Row
            with self.transaction():
                for script in MIGRATIONS[self._db.execute("PRAGMA user_version").fetchone()[0] :]:
                    for statement in script.split(";"):
                        self._db.execute(statement)
                self._db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                self._db.execute(f"PRAGMA user_version = {FORMAT}")
            self._db.execute(f"PRAGMA query_only = {not self._is_writable}")

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise StoreError(f"cannot use {self.path}: {error}; what was saved before is whole") from error
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            raise StoreError(f"{self.path} is damaged ({error}), and was left as it is; use another --out") from error
        except OSError as error:
            raise StoreError(f"cannot write to {self.folder}: {error.strerror}") from error

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing; an inner one joins the outer."""
        if self._db.in_transaction:
            yield
            return
        self.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.execute("COMMIT")
        finally:
            if self._db.in_transaction:
                self._db.rollback()

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads that see one moment of a running campaign."""
        self.execute("BEGIN")
        try:
            yield
        finally:
            self._db.rollback()

    def execute(self, statement: str, *values: Any) -> list[sqlite3.Row]:
        with self._explained():
            return self._db.execute(statement, values).fetchall()

    def execute_many(self, statement: str, rows: Sequence[Sequence[Any]]) -> None:
        with self._explained():
            self._db.executemany(statement, rows)

    def get(self, key: str, default: Any = None) -> Any:
        rows = self.execute("SELECT value FROM meta WHERE key = ?", key)
        return json.loads(rows[0][0]) if rows else default

    def put(self, key: str, value: Any) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, json.dumps(value))

    def close(self) -> None:
        if hasattr(self, "_db"):
            self._db.close()
        if self._lock is not None:
            self._lock.close()

    def __enter__(self) -> Store:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()
