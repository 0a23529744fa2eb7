"""The store's tests run on the local server's release, and on a current one."""

from pathlib import Path

import pytest

import graphtrust
from graphtrust.server.install import Release
from graphtrust.server.local import LocalServer

CURRENT = Release(
    version="2026.08.1",
    lock=Path(__file__).with_name("neo4j-2026.08.1.lock"),
    main_class="org.neo4j.server.Neo4jCommunity",
    settings=(
        # Left on, these two broadcast on the local network.
        "dbms.fleet_manager.enabled=false",
        "server.fleet_discovery.enabled=false",
        "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration=0s",
    ),
)


@pytest.fixture(scope="session", params=["5.26", "2026.08"])
def graph(request, tmp_path_factory, local_server):
    if request.param == "5.26":
        with graphtrust.connect() as graph:
            yield graph
        return
    server = LocalServer(tmp_path_factory.mktemp("current"), CURRENT)
    try:
        login = server.start()
        # A neo4j:// address makes the driver route, as it would in a cluster.
        uri = login.uri.replace("bolt://", "neo4j://")
        with graphtrust.connect(uri, password=login.password) as graph:
            yield graph
    finally:
        server.stop()
