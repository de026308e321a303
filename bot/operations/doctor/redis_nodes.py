"""Whether Redis, or each node of a cluster, keeps what it is given."""

from collections.abc import Iterator
from typing import Any

from redis import Redis, RedisCluster
from redis.backoff import NoBackoff
from redis.exceptions import AuthenticationError, NoPermissionError, RedisClusterException, RedisError, ResponseError
from redis.retry import Retry

from bot.config.findings import Finding, fault, ok, warning
from bot.config.settings import Settings
from bot.store.cluster_nodes import urls_to_try
from bot.store.redis_scripts import ACL_RULES, ON_KEYS
from bot.store.redis_store import PREFIX

NEARLY_FULL = 0.8
_ALLOW = f"Allow the commands with: ACL SETUSER <name> {ACL_RULES} +cluster|info"
_TRIAL_KEY = f"{PREFIX}:{{0}}:doctor"
_SHORT_TIMEOUTS: dict[str, Any] = {"socket_timeout": 3, "socket_connect_timeout": 3, "retry": Retry(NoBackoff(), 0)}


def check_redis(settings: Settings) -> Iterator[Finding]:
    assert settings.redis_url
    try:
        named = settings.redis_url.get_secret_value()
        url = next(filter(_answers, urls_to_try(named, settings.cluster_nodes_file)), named)
        if url != named:
            message = "The node in DIETCHAT_REDIS_URL is away. This machine knows the others, but a new one would not."
            yield warning(message, "Start it, or name another node.")
        with Redis.from_url(url, **_SHORT_TIMEOUTS) as client:
            yield from _check_server(client, url)
    except ValueError:
        yield fault("DIETCHAT_REDIS_URL cannot be read.", "In a password, write / as %2F, # as %23 and ? as %3F.")
    except AuthenticationError:
        yield fault("Redis refuses the login.", "Give it in DIETCHAT_REDIS_URL, as redis://user:password@host:6379.")
    except ResponseError as error:
        yield fault(f"Redis refuses a command: {error}", _ALLOW)
    except (RedisError, RedisClusterException) as error:
        yield fault(f"Redis cannot be reached: {error}", "Start it, or mend DIETCHAT_REDIS_URL.")


def _answers(url: str) -> bool:
    """Whether the node answers at all, if only to refuse."""
    try:
        with Redis.from_url(url, **_SHORT_TIMEOUTS) as client:
            client.info("server")
    except RedisError as error:
        return isinstance(error, AuthenticationError | ResponseError)
    return True


def _check_server(client: Any, url: str) -> Iterator[Finding]:
    info = client.info()
    if not info.get("cluster_enabled"):
        if info.get("role") == "slave":
            yield fault("Redis is a replica, which takes no writes.", "Point DIETCHAT_REDIS_URL at the primary.")
        yield from _check_node("Redis", client)
        return
    if client.execute_command("CLUSTER INFO")["cluster_state"] != "ok":
        yield fault("The Redis cluster is down.", "Run redis-cli --cluster check, and start the missing nodes.")
        return
    # Tried first, as the cluster client would report a refusal of either as unreachable nodes.
    client.execute_command("CLUSTER SLOTS")
    client.execute_command("COMMAND")
    with RedisCluster.from_url(url, **_SHORT_TIMEOUTS) as cluster:
        for node in sorted(cluster.get_nodes(), key=lambda node: node.name):
            try:
                yield from _check_node(f"Redis node {node.name}", cluster.get_redis_connection(node))
            except RedisError as error:
                yield fault(f"Redis node {node.name} cannot be used: {error}", "Start it, or fail over to its replica.")


def _check_node(name: str, client: Any) -> Iterator[Finding]:
    # Every turn is committed by a script, so EVAL must be allowed.
    client.eval("return 1", 0)
    info = client.info()
    findings = [*_check_commands(name, client), *_check_persistence(name, client, info), *_check_memory(name, info)]
    yield from findings or [ok(f"{name} writes each turn to disk, and evicts nothing.")]


def _check_commands(name: str, client: Any) -> Iterator[Finding]:
    calls = [("SCAN", 0, "COUNT", 1), *((command, _TRIAL_KEY, *"x" * more) for command, more in ON_KEYS.items())]
    if refused := [str(call[0]) for call in calls if _is_refused(client, call)]:
        yield fault(f"{name} refuses {', '.join(refused)}, which the bot needs on the keys dietchat:*.", _ALLOW)


def _is_refused(client: Any, call: tuple[object, ...]) -> bool:
    """Redis checks the permission before the arguments, the key's type, or whether the key is another node's."""
    try:
        client.execute_command(*call)
    except ResponseError as error:
        return isinstance(error, NoPermissionError) or str(error).startswith("unknown command")
    return False


def _check_persistence(name: str, client: Any, info: dict[str, Any]) -> Iterator[Finding]:
    if not info.get("aof_enabled"):
        message = f"{name} keeps no append-only file, so a restart loses answers and opt-outs."
        yield fault(message, "Run CONFIG SET appendonly yes, then put that and appendfsync always in redis.conf.")
        return
    if info.get("aof_last_write_status", "ok") != "ok":
        yield fault(f"{name} cannot write its append-only file.", "Make room on its disk.")
    try:
        sync = client.config_get("appendfsync").get("appendfsync")
    except ResponseError:
        # Hosted services forbid or rename CONFIG. INFO tells all the rest.
        sync = None
    if sync is None:
        yield warning(f"{name} does not tell its appendfsync (CONFIG is forbidden).", "Ask its host if it is always.")
    elif sync != "always":
        message = f"{name} has appendfsync {sync}, so a power cut loses the latest acknowledged messages."
        yield warning(message, "Set appendfsync always in redis.conf.")


def _check_memory(name: str, info: dict[str, Any]) -> Iterator[Finding]:
    policy, limit = info.get("maxmemory_policy"), info.get("maxmemory")
    if policy is None:
        yield warning(f"{name} does not tell its maxmemory-policy.", "Ask its host if it is noeviction.")
    elif policy != "noeviction":
        message = f"{name} has maxmemory-policy {policy}, so it drops conversations when it is full."
        yield fault(message, "Set maxmemory-policy noeviction in redis.conf.")
    if limit and (share := info["used_memory"] / limit) > NEARLY_FULL:
        report = fault if share >= 1 else warning
        yield report(f"{name} has used {share:.0%} of its memory.", "Raise maxmemory: a full Redis stops interviews.")
