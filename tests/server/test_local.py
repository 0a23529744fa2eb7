import socket
import stat
import subprocess
import sys
import time
from dataclasses import replace

import psutil
import pytest

import graphtrust
from graphtrust.credentials import Credentials
from graphtrust.server.backup import restored
from graphtrust.server.install import NEO4J
from tests.processes import finish, launch
from tests.tables import claims, content


def test_the_server_is_private_and_silent(graph, local_server):
    sockets = local_server.process().net_connections()
    listening = {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}
    settings = dict(graph.query("SHOW SETTINGS YIELD name, value").rows())

    assert listening <= {"127.0.0.1", "::ffff:127.0.0.1"}
    assert listening
    assert stat.S_IMODE(local_server.home.path.stat().st_mode) == 0o700
    assert stat.S_IMODE((local_server.home.data / "password").stat().st_mode) == 0o600
    for name in ("dbms.usage_report.enabled", "client.allow_telemetry"):
        assert settings[name] == "false"


def test_credentials_log_in_as_to_any_server(cli, local_server, monkeypatch, name, tmp_path):
    login = dict(line.split("=") for line in cli("db", "credentials").out.splitlines())
    claims("a,o,x").write_csv(tmp_path / "claims.csv")
    for variable, value in login.items():
        monkeypatch.setenv(variable, value)
    monkeypatch.setenv("GRAPHTRUST_HOME", str(tmp_path / "unused"))

    assert login["NEO4J_URI"] in cli("load", name, tmp_path / "claims.csv").err
    assert not (tmp_path / "unused").exists()


def test_no_report_or_export_holds_the_password(cli, graph, local_server, name, tmp_path):
    graph.load(name, claims("a,o,x b,o,y")).find_facts(method="voting")
    password = local_server.home.password
    said = [
        cli("report", name, "--to", tmp_path / "report.html"),
        cli("export", name, "--to", tmp_path / "whole.graphml"),
        cli("query", "MATCH (n {dataset: $d}) RETURN n", "--param", f"d={name}", "--output", "csv"),
        cli("db", "status"),
    ]
    written = [file.read_text(encoding="utf-8") for file in tmp_path.iterdir()]

    assert password not in repr([said, written, graph.browse(name), local_server.start()])


@pytest.mark.slow
def test_tls_is_used_and_a_certificate_is_checked(tmp_path):
    keys = tmp_path / "keys"
    keys.mkdir()
    make = "openssl req -x509 -nodes -subj /CN=localhost -keyout private.key -out public.crt"
    subprocess.run(make.split(), cwd=keys, check=True, capture_output=True)
    settings = (
        "server.bolt.tls_level=REQUIRED",
        "dbms.ssl.policy.bolt.enabled=true",
        f"dbms.ssl.policy.bolt.base_directory={keys}",
    )
    server = graphtrust.LocalServer(tmp_path, replace(NEO4J, settings=NEO4J.settings + settings))
    try:
        login = server.start()

        def connect(scheme):
            return graphtrust.connect(login.uri.replace("bolt", scheme), password=login.password)

        with connect("neo4j+ssc") as graph:
            assert graph.load("tls", claims("a,o,x")).loaded.changed
        for scheme, cause in (
            ("neo4j+s", "certificate"),
            ("bolt+s", "certificate"),
            ("bolt", "TLS"),
        ):
            with pytest.raises(graphtrust.DatabaseError, match=cause):
                connect(scheme)
    finally:
        server.stop()


def test_a_stopped_server_and_a_wrong_password_are_told_apart(cli, local_server, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    monkeypatch.setenv("NEO4J_URI", local_server.start().uri)
    refused = cli("datasets", fails=True).err
    with socket.socket() as ours_but_deaf:
        ours_but_deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"neo4j://127.0.0.1:{ours_but_deaf.getsockname()[1]}")
        absent = cli("datasets", fails=True).err
    monkeypatch.setenv("NEO4J_URI", "bolt://neo4j:not-the-password@127.0.0.1:1")
    inline = cli("datasets", fails=True).err

    assert "refused the login" in refused
    assert "does not answer" in absent
    for message in (refused, absent, inline):
        assert message.count("\n") == 1
        assert "not-the-password" not in message


@pytest.mark.parametrize("address", ["localhost", "bolt://127.0.0.1:abc", "bolt://127.0.0.1:99999"])
def test_a_malformed_address_is_refused_before_any_connection(address):
    with pytest.raises(graphtrust.UsageError, match="must look like"):
        Credentials(address)


def test_stop_never_signals_a_process_that_is_not_the_server(cli, fresh_server):
    lookalike = [sys.executable, "-c", "input()", f"--home-dir={fresh_server.home.path}"]
    with subprocess.Popen(lookalike, stdin=subprocess.PIPE) as other:
        assert "was not running" in cli("db", "stop").err
        assert cli("db", "status").out.startswith("stopped")
        assert other.poll() is None
        other.communicate(b"\n")


def test_a_server_that_cannot_start_says_why(cli, fresh_server, monkeypatch):
    monkeypatch.setenv("GRAPHTRUST_HEAP", "1k")

    assert "heap" in cli("db", "start", fails=True).err


def test_the_life_of_a_home(cli, fresh_server, tmp_path, monkeypatch):
    """One test, since each start of a server takes seconds."""
    # Two first starts at once give one server, and no process list shows its password.
    starts, command_lines = [launch("db", "start"), launch("db", "start")], set()
    while any(start.poll() is None for start in starts):
        for process in psutil.process_iter(["cmdline"]):
            command_lines.add(" ".join(process.info["cmdline"] or ()))
        time.sleep(0.1)
    assert [finish(start)[0] for start in starts] == [0, 0]
    servers = [
        p
        for p in psutil.process_iter(["cmdline"])
        if f"--home-dir={fresh_server.home.path}" in (p.info["cmdline"] or ())
    ]
    assert servers == [fresh_server.process()]
    password = fresh_server.home.password
    assert password not in "".join(command_lines)

    graph = graphtrust.connect()
    data = graph.load("kept", claims("a,o,x b,o,y"))
    data.find_facts()
    before = content(data)

    # After a crash that tears its log, with its port taken by another program, it starts elsewhere.
    old_port = fresh_server.ports().bolt
    fresh_server.process().kill()
    while not fresh_server.has_ended():
        time.sleep(0.1)
    [log] = fresh_server.home.data.glob("transactions/neo4j/neostore.transaction.db.*")
    log.write_bytes(log.read_bytes() + b"torn" * 100)
    with socket.create_server(("127.0.0.1", old_port)) as squatter:
        assert "log was torn" in cli("db", "backup", tmp_path / "kept.dump").err
        assert content(data) == before  # A connection that was open follows it there.
        squatter.setblocking(False)
        with pytest.raises(BlockingIOError):
            squatter.accept()
    assert fresh_server.home.ports.bolt != old_port

    # A restore erases nothing unasked, and nothing at all for a damaged file.
    dump = (tmp_path / "kept.dump").read_bytes()
    (tmp_path / "cut.dump").write_bytes(dump[: len(dump) // 2])
    assert "--overwrite" in cli("db", "restore", tmp_path / "kept.dump", fails=True).err
    assert "exists" in cli("db", "backup", tmp_path / "kept.dump", fails=True).err
    cli("db", "restore", tmp_path / "cut.dump", "--overwrite", fails=True)
    assert content(data) == before

    # Nor if the password is lost, so that the data cannot be looked at.
    lost = (fresh_server.home.data / "password").rename(tmp_path / "password")
    assert "lost password" in cli("db", "restore", tmp_path / "kept.dump", fails=True).err
    lost.rename(fresh_server.home.data / "password")

    # Nor if the restored database fails its trial.
    (fresh_server.home.data / "mark").touch()
    with pytest.raises(KeyboardInterrupt), restored(fresh_server, tmp_path / "kept.dump"):
        raise KeyboardInterrupt
    assert (fresh_server.home.data / "mark").exists()

    # It mends a damaged database.
    (fresh_server.home.data / "databases" / "neo4j" / "neostore").write_bytes(b"damaged")
    graph.restore(tmp_path / "kept.dump", overwrite=True)
    assert content(data) == before
    assert fresh_server.home.password == password

    graph.close()
    fresh_server.stop()
    logs = list(fresh_server.root.rglob("*.log"))
    assert logs
    assert not [log for log in logs if password in log.read_text()]

    # The backup opens whole in another home, which has a password of its own.
    monkeypatch.setenv("GRAPHTRUST_HOME", str(tmp_path / "another home"))
    try:
        cli("db", "restore", tmp_path / "kept.dump")
        with graphtrust.connect() as elsewhere:
            assert content(elsewhere.dataset("kept")) == before
        assert graphtrust.LocalServer().home.password != password
    finally:
        cli("db", "stop")
