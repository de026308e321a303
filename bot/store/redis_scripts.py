"""The Redis store's atomic steps, and the commands that a Redis user must be allowed for them.

All keys of one call share a `{shard}` tag, as Redis Cluster requires. The outbox scripts take the same first four keys:
the address's outbox, and its shard's due times, attempts and events.
"""

COMMIT = """
local outbox, due, attempts, events, conversation, timers = unpack(KEYS)
local address, after, revision, body, keep, wake_at, discard, now, outgoing = unpack(ARGV, 1, 9)
if (redis.call('HGET', conversation, 'revision') or '') ~= after then return 0 end
redis.call('HSET', conversation, 'revision', revision, 'body', body)
if keep == '' then redis.call('PERSIST', conversation) else redis.call('EXPIRE', conversation, keep) end
if wake_at == '' then redis.call('ZREM', timers, address) else redis.call('ZADD', timers, wake_at, address) end
if discard == '1' then
    redis.call('DEL', outbox)
    redis.call('ZREM', due, address)
    redis.call('HDEL', attempts, address)
end
for i = 10, 9 + outgoing do
    redis.call('RPUSH', outbox, ARGV[i])
    redis.call('ZADD', due, 'NX', now, address)
end
for i = 10 + outgoing, #ARGV do redis.call('XADD', events, '*', 'event', ARGV[i]) end
return 1
"""

REMOVE = """
local conversation, timers = unpack(KEYS)
local address, revision = unpack(ARGV)
if redis.call('HGET', conversation, 'revision') ~= revision then return 0 end
redis.call('DEL', conversation)
redis.call('ZREM', timers, address)
return 1
"""

CLAIM = """
local outbox, due, attempts = unpack(KEYS)
local address, now, lapses = unpack(ARGV)
local due_at = redis.call('ZSCORE', due, address)
if not due_at or tonumber(due_at) > tonumber(now) then return false end
redis.call('ZADD', due, lapses, address)
return {redis.call('LINDEX', outbox, 0), redis.call('HINCRBY', attempts, address, 1)}
"""

SETTLE = """
local outbox, due, attempts, events = unpack(KEYS)
local address, payload, now, event = unpack(ARGV)
if redis.call('LINDEX', outbox, 0) ~= payload then return 0 end
redis.call('LPOP', outbox)
redis.call('HDEL', attempts, address)
if event ~= '' then redis.call('XADD', events, '*', 'event', event) end
if redis.call('EXISTS', outbox) == 0 then
    redis.call('ZREM', due, address)
    return 0
end
redis.call('ZADD', due, now, address)
return 1
"""

POSTPONE = """
local outbox, due, attempts = unpack(KEYS)
local address, payload, attempt, due_at, made = unpack(ARGV)
if redis.call('LINDEX', outbox, 0) ~= payload or redis.call('HGET', attempts, address) ~= attempt then return end
redis.call('ZADD', due, due_at, address)
redis.call('HSET', attempts, address, made)
"""

# A conversation can expire before its timer only if no worker ran for weeks.
CLAIM_TIMERS = """
local now, lapses, batch, conversation_prefix = unpack(ARGV)
local claimed = {}
for _, address in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', now, 'LIMIT', 0, batch)) do
    if redis.call('EXISTS', conversation_prefix .. address) == 1 then
        redis.call('ZADD', KEYS[1], lapses, address)
        table.insert(claimed, address)
    else
        redis.call('ZREM', KEYS[1], address)
    end
end
return claimed
"""

READ_WITH_OUTBOX = """
local body = redis.call('HGET', KEYS[1], 'body')
return body and {body, redis.call('LRANGE', KEYS[2], 0, -1)}
"""

COUNT = """
local total = redis.call('INCRBY', KEYS[1], ARGV[1])
if redis.call('TTL', KEYS[1]) < 0 then redis.call('EXPIRE', KEYS[1], ARGV[2]) end
return total
"""

LEASE = """
local owner, milliseconds = unpack(ARGV)
if (redis.call('GET', KEYS[1]) or owner) ~= owner then return 0 end
redis.call('SET', KEYS[1], owner)
redis.call('PEXPIRE', KEYS[1], milliseconds)
return 1
"""


# Each command takes a key and this many more arguments.
ON_KEYS = {
    **dict.fromkeys(("GET", "EXISTS", "PERSIST", "TTL", "LPOP", "XLEN", "ZCARD"), 0),
    **dict.fromkeys(("SET", "INCRBY", "EXPIRE", "PEXPIRE", "HGET", "HMGET", "HDEL", "RPUSH", "LINDEX"), 1),
    **dict.fromkeys(("ZREM", "ZSCORE", "XDEL"), 1),
    **dict.fromkeys(("HSET", "HINCRBY", "LRANGE", "ZADD", "ZRANGEBYSCORE", "XRANGE", "XREVRANGE"), 2),
    "XADD": 3,
    # Last, so that the doctor's test of all these commands leaves no key behind.
    "DEL": 0,
}
# The client needs the last four only for a database other than 0, and for a cluster.
ON_SERVER = ("INFO", "EVAL", "SCAN", "SELECT", "COMMAND", "CLUSTER|SLOTS", "ASKING")

ACL_RULES = " ".join(["~dietchat:*", *(f"+{name.lower()}" for name in (*ON_SERVER, *ON_KEYS))])
