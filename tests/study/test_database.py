import socket
import sys
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import func, select

from study.database import connect_database
from study.tables import links


@pytest.mark.skipif(sys.platform != "linux", reason="These socket options are Linux's")
@pytest.mark.parametrize(("query", "milliseconds"), [("", 60_000), ("?tcp_user_timeout=9000", 9_000)])
def test_a_server_that_falls_silent_is_given_up(postgres_url, query, milliseconds):
    with connect_database(postgres_url + query) as database, database.connect() as connection:
        descriptor = connection.connection.driver_connection.fileno()
        with socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM) as link:
            assert link.getsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT) == milliseconds
            assert link.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE) == 15


def test_a_time_in_any_zone_is_stored_compared_and_read_as_utc(database):
    at = datetime(2030, 1, 1, 2, tzinfo=ZoneInfo("Africa/Nairobi"))
    with database.begin() as connection:
        connection.execute(links.insert(), {"address": "telegram:1", "respondent_id": "1", "at": at})
        read = connection.scalar(select(func.max(links.c.at)).where(links.c.at == at))
    assert (read, read.tzinfo) == (datetime(2029, 12, 31, 23, tzinfo=UTC), UTC)
