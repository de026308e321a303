import re
from pathlib import Path

import pytest

from bot.config.settings import Settings
from bot.operations.storage import check_storage
from bot.store import redis_scripts, redis_store
from bot.store.redis_scripts import ON_KEYS, ON_SERVER
from study.database import open_database
from testkit.servers import RedisServer, free_port, join_cluster


@pytest.fixture
def start_redis(tmp_path_factory):
    servers = []

    def start(*options):
        servers.append(RedisServer(tmp_path_factory.mktemp("redis"), *options).start())
        return servers[-1]

    yield start
    for server in servers:
        server.kill()


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ((), "ok", "evicts nothing"),
        (("--appendonly", "no"), "fault", "appendonly yes"),
        (("--appendfsync", "everysec"), "warning", "appendfsync always"),
        (("--maxmemory-policy", "volatile-lru"), "fault", "noeviction"),
        (("--maxmemory", "1"), "fault", "Raise maxmemory"),
        (("--rename-command", "CONFIG", ""), "warning", "CONFIG is forbidden"),
        (("--rename-command", "CONFIG", "", "--appendonly", "no"), "fault", "appendonly yes"),
        (("--rename-command", "EVAL", ""), "fault", "EVAL"),
    ],
)
def test_redis_must_keep_what_it_is_given(doctor, start_redis, options, status, words):
    said = doctor("conversations", redis_url=start_redis(*options).url)
    assert said.keys() == {status} and words in said[status]


def test_each_node_of_a_cluster_is_checked(doctor, start_redis):
    buses = [str(free_port()) for _ in range(3)]
    nodes = [start_redis("--cluster-enabled", "yes", "--cluster-port", bus) for bus in buses]
    assert "cluster is down" in doctor("conversations", redis_url=nodes[0].url)["fault"]
    join_cluster(nodes, buses)
    nodes[1].call("CONFIG", "SET", "maxmemory-policy", "allkeys-lru")
    said = doctor("conversations", redis_url=nodes[0].url)
    assert [f":{node.port} " in said["fault"] for node in nodes] == [False, True, False]
    assert [f":{node.port} " in said["ok"] for node in nodes] == [True, False, True]
    nodes[2].kill()
    assert f"{nodes[2].port} cannot be used" in doctor("conversations", redis_url=nodes[0].url)["fault"]


def test_passwords_are_not_shown(doctor, redis_url):
    assert "login" in doctor("conversations", redis_url=redis_url.replace("//", "//who:s3cret@"))["fault"]
    away = f"who:s3cret@127.0.0.1:{free_port()}"
    assert "cannot be reached" in doctor("conversations", redis_url=f"redis://{away}")["fault"]
    assert "DATABASE_URL" in doctor("records", database_url=f"postgresql://{away}/name")["fault"]


def test_a_password_that_a_server_quotes_is_hidden(doctor, postgres_url):
    url = postgres_url.replace("@", ":s3cret@").rpartition("/")[0] + "/s3cret"
    assert '"***" does not exist' in doctor("records", database_url=url)["fault"]


@pytest.mark.parametrize("on_postgres", [False, True])
def test_migrations_are_read_and_never_run(doctor, request, on_postgres):
    settings = {"database_url": request.getfixturevalue("postgres_url")} if on_postgres else {}
    for _ in range(2):
        assert "will be created" in doctor("records", **settings)["ok"]
    assert list(Path().iterdir()) == []
    with open_database(Settings(**settings).records_url) as database:
        assert "up to date" in doctor("records", **settings)["ok"]
        for damage, words in [
            ("DROP TABLE transcripts", "missing: transcripts"),
            ("UPDATE alembic_version SET version_num = '9999'", "newer dietchat"),
        ]:
            with database.begin() as connection:
                connection.exec_driver_sql(damage)
            assert words in doctor("records", **settings)["fault"]


def test_a_read_only_database(doctor, postgres_url):
    url = f"{postgres_url}?options=-cdefault_transaction_read_only%3Don"
    assert "read-only" in doctor("records", database_url=url)["fault"]


@pytest.mark.parametrize("check", ["conversations", "records"])
def test_a_damaged_file_and_a_folder_that_is_not_one(doctor, check):
    Path(f"{check}.sqlite3").write_text("not a database" * 20)
    assert "dietchat restore" in doctor(check, data_dir=".")["fault"]
    assert "cannot be written" in doctor(check, data_dir=f"{check}.sqlite3")["fault"]


@pytest.mark.parametrize("clustered", [False, True])
def test_a_redis_user_made_as_advised_can_do_all_that_the_bot_does(doctor, start_redis, clustered):
    bus = str(free_port())
    server = start_redis(*(("--cluster-enabled", "yes", "--cluster-port", bus) if clustered else ()))
    if clustered:
        join_cluster([server], [bus])
    url = server.url.replace("//", "//bot:s3cret@")
    server.call("ACL", "SETUSER", "bot", "on", ">s3cret", "~dietchat:*", "+info", "+eval")
    advice = doctor("conversations", redis_url=url)["fault"]
    server.call("ACL", "SETUSER", "bot", *re.search(r"SETUSER <name> (.*)", advice)[1].split())
    assert "fault" not in doctor("conversations", redis_url=url)
    assert server.call("DBSIZE") == 0
    check_storage(Settings(redis_url=url))
    server.call("ACL", "SETUSER", "bot", "-xadd")
    assert "refuses XADD," in doctor("conversations", redis_url=url)["fault"]


def test_the_advice_names_every_command_that_the_store_sends():
    source = "".join(Path(module.__file__).read_text() for module in (redis_scripts, redis_store))
    sent = set(re.findall(r"""(?:call|total)\(["']([A-Z]+)["']""", source))
    assert set(ON_KEYS) <= sent <= {*ON_KEYS, *ON_SERVER}
