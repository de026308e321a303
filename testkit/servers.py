"""Real Redis and PostgreSQL servers on loopback, for the length of a test."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg
import pytest
import redis


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(ready, seconds=30):
    deadline = time.monotonic() + seconds
    while not ready():
        assert time.monotonic() < deadline, "the server did not come up"
        time.sleep(0.02)


class RedisServer:
    def __init__(self, folder, *options):
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        if not program:
            pytest.skip("redis-server is not installed")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self._command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--dir", str(folder)]
        self._command += ["--save", "", "--appendonly", "yes", "--appendfsync", "always", *options]

    def start(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        wait_until(self._answers)
        return self

    @property
    def pid(self):
        return self._process.pid

    def kill(self):
        self._process.kill()
        self._process.wait()

    def call(self, *command):
        with redis.Redis.from_url(self.url) as client:
            return client.execute_command(*command)

    def _answers(self):
        try:
            return self.call("DBSIZE") >= 0
        except redis.ConnectionError:
            return False


def join_cluster(nodes, bus_ports):
    share = 16384 // len(nodes) + 1
    for place, node in enumerate(nodes):
        node.call("CLUSTER", "ADDSLOTS", *range(place * share, min((place + 1) * share, 16384)))
        for other, bus_port in zip(nodes[:place], bus_ports, strict=False):
            node.call("CLUSTER", "MEET", "127.0.0.1", other.port, bus_port)
    wait_until(lambda: all("cluster_state:ok" in str(node.call("CLUSTER", "INFO")) for node in nodes))


class PostgresServer:
    def __init__(self, durable=False):
        self._fsync = "on" if durable else "off"
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = shutil.which("initdb") or (debian[-1] if debian else None)
        if not initdb:
            pytest.skip("PostgreSQL is not installed")
        self._programs = Path(initdb).resolve().parent
        # PostgreSQL refuses to run as root, and another user cannot enter pytest's own folders.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        self._folder = tempfile.mkdtemp(prefix="dietchat-postgres-")
        if self._user:
            shutil.chown(self._folder, self._user)
        self._port = free_port()
        self._databases = 0
        self._run("initdb", "--username=dietchat", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")

    def start(self):
        options = f"-p {self._port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync={self._fsync}"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self._folder}/log", "-o", options)
        return self

    @property
    def pid(self):
        return int(Path(self._folder, "postmaster.pid").read_text().split()[0])

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def remove(self):
        self.stop()
        shutil.rmtree(self._folder)

    def new_database(self):
        self._databases += 1
        server = f"postgresql://dietchat@127.0.0.1:{self._port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE test{self._databases}")
        return f"{server}/test{self._databases}"

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments, "-D", self._folder]
        subprocess.run(command, user=self._user, cwd=self._folder, stdout=subprocess.DEVNULL, check=True)
