import pytest

from testkit.backups import Stores
from testkit.servers import RedisServer, free_port, join_cluster


@pytest.fixture
def stores(request, tmp_path_factory):
    """Makes a pair of empty stores of a kind."""
    servers = []

    def start_redis(*options):
        servers.append(RedisServer(tmp_path_factory.mktemp("redis"), "--appendfsync", "no", *options).start())
        return servers[-1]

    def make(kind="sqlite"):
        settings = {"data_dir": tmp_path_factory.mktemp("data")}
        if kind == "sqlite":
            return Stores(settings)
        if kind == "cluster":
            buses = [str(free_port()) for _ in range(3)]
            join_cluster([start_redis("--cluster-enabled", "yes", "--cluster-port", bus) for bus in buses], buses)
        else:
            start_redis()
        # Not in UTC, as SQLite is.
        database = request.getfixturevalue("postgres_server").new_database() + "?options=-ctimezone%3DAsia/Kolkata"
        return Stores(settings | {"redis_url": servers[-1].url, "database_url": database})

    yield make
    for server in servers:
        server.kill()
