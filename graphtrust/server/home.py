"""The local server's folder: its settings, ports and password, and Neo4j's admin tool."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import IO, NamedTuple

import platformdirs
import psutil

from graphtrust.errors import DatabaseError
from graphtrust.files import written_whole
from graphtrust.server.install import NEO4J, Release, class_path, java

_OPENED_PACKAGES = ("java.nio", "java.io", "sun.nio.ch", "java.util.concurrent")
_DATABASES = ("system", "neo4j")
_UNFINISHED = "graphtrust-unfinished"


class Ports(NamedTuple):
    bolt: int
    http: int


def default_root() -> Path:
    """Return GRAPHTRUST_HOME, or else the user's data folder."""
    return Path(os.environ.get("GRAPHTRUST_HOME") or platformdirs.user_data_path("graphtrust"))


@dataclass(frozen=True)
class Home:
    """What Neo4j calls its home. Only its owner can read it."""

    path: Path
    release: Release = NEO4J

    @property
    def data(self) -> Path:
        return self.path / "data"

    @property
    def log(self) -> Path:
        return self.path / "console.log"

    @property
    def password(self) -> str:
        if not self.has_password:
            raise DatabaseError(
                f"The local server's password file, {self.data / 'password'}, is gone. Put it "
                "back, or see 'A lost password' in the operations manual."
            )
        return (self.data / "password").read_text(encoding="utf-8").strip()

    @property
    def has_password(self) -> bool:
        return (self.data / "password").exists()

    @property
    def has_database(self) -> bool:
        return (self.data / "databases" / "neo4j").exists()

    @property
    def torn_logs(self) -> set[Path]:
        """The ends of transaction logs that Neo4j could not read, and set aside."""
        return set(self.data.glob("databases/*/corrupted-*/*"))

    @property
    def ports(self) -> Ports:
        return Ports(*json.loads((self.path / "ports.json").read_text()))

    def prepare(self, password: str | None = None) -> None:
        """Write the settings, with ports that are free now, and at first a password."""
        self.path.mkdir(parents=True, exist_ok=True)
        self.path.chmod(0o700)
        for folder in ("conf", "data", "import"):
            (self.path / folder).mkdir(exist_ok=True)
        # Keeping the last ports keeps saved credentials and bookmarks working.
        ports = _free_ports(self.ports if (self.path / "ports.json").exists() else Ports(0, 0))
        _write_private(self.path / "ports.json", json.dumps(ports))

        style = json.loads((files("graphtrust.cypher") / "browser-style.json").read_bytes())
        template = Template((files("graphtrust.server") / "neo4j.conf").read_text("utf-8"))
        settings = template.substitute(
            bolt_port=ports.bolt,
            http_port=ports.http,
            page_cache=os.environ.get("GRAPHTRUST_PAGE_CACHE")
            or f"{psutil.virtual_memory().total // 4 >> 20}m",
            browser_style=json.dumps(style),
        )
        lines = [settings, *self.release.settings, ""]
        _write_private(self.path / "conf" / "neo4j.conf", "\n".join(lines))

        # Neo4j takes a first password only until it has made its database of logins.
        if not self.has_password and not (self.data / "databases" / "system").exists():
            password = password or secrets.token_hex(16)
            self.admin("dbms", "set-initial-password", password)
            _write_private(self.data / "password", password)

    def begin_databases(self) -> None:
        """Mark those that Neo4j is about to create: killed part way, it can never open them.

        One that is still marked has never been handed to a client, and is begun again.
        """
        for name in _DATABASES:
            folder = self.data / "databases" / name
            if (folder / _UNFINISHED).exists():
                leftovers = {*folder.iterdir(), self.data / "transactions" / name}
                for each in leftovers - {folder / _UNFINISHED}:
                    shutil.rmtree(each) if each.is_dir() else each.unlink(missing_ok=True)
            elif not folder.exists():
                folder.mkdir(parents=True)
                (folder / _UNFINISHED).touch()

    def finish_databases(self) -> None:
        for name in _DATABASES:
            (self.data / "databases" / name / _UNFINISHED).unlink(missing_ok=True)

    def java_command(self) -> list[str]:
        """Return Java and its options, up to the name of the main class."""
        heap = os.environ.get("GRAPHTRUST_HEAP")
        return [
            java(),
            f"-Xmx{heap}" if heap else "-XX:MaxRAMPercentage=25",
            "-XX:+UseParallelGC",
            "-XX:+DisplayVMOutputToStderr",
            "-Dfile.encoding=UTF-8",
            *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED_PACKAGES),
            "-cp",
            class_path(self.release),
        ]

    def admin(
        self, *arguments: str, stdin: IO[bytes] | None = None, stdout: IO[bytes] | None = None
    ) -> None:
        """Run neo4j-admin. Its arguments go through a file, so no process list shows them."""
        argument_file = self.path / "admin.args"
        words = ("org.neo4j.cli.AdminTool", *arguments)
        _write_private(argument_file, "\n".join(json.dumps(w, ensure_ascii=False) for w in words))
        try:
            finished = subprocess.run(
                [*self.java_command(), f"@{argument_file}"],
                env=os.environ | {"NEO4J_HOME": str(self.path), "NEO4J_CONF": f"{self.path}/conf"},
                stdin=stdin or subprocess.DEVNULL,
                stdout=stdout or subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
        finally:
            argument_file.unlink()
        if finished.returncode:
            cause = cause_in(finished.stderr.decode(errors="replace"))
            raise DatabaseError(f"neo4j-admin {' '.join(arguments[:2])} failed: {cause}")


def cause_in(output: str) -> str:
    """Pick the line that says most about why a Java program failed."""
    lines = [line.strip() for line in output.splitlines() if line[:1].strip()]
    causes = [line for line in lines if line.startswith("Caused by")]
    errors = [line for line in lines if re.search("(?i)error(?! occurred)|fail|invalid", line)]
    return (causes[-1:] or errors[:1] or lines[-1:] or ["it gave no reason"])[0][:300]


def _free_ports(preferred: Ports) -> Ports:
    with ExitStack() as held:

        def claim(port: int) -> int:
            try:
                listener = socket.create_server(("127.0.0.1", port))
            except OSError:
                listener = socket.create_server(("127.0.0.1", 0))
            return int(held.enter_context(listener).getsockname()[1])

        return Ports(*map(claim, preferred))


def _write_private(path: Path, text: str) -> None:
    with written_whole(path, mode=0o600) as draft:
        draft.write_text(text, encoding="utf-8")
