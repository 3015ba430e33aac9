"""The Lua that makes each Redis operation atomic.

A session's script gets these keys. ARGV starts with the lifetimes of a session and of a scorecard,
in milliseconds.

    head       "FORMAT VERSION STAMP" and then the extras; one string, so that MGET can poll many
    opening    the header: a hash of game, levels and origin (the creation's receipt)
    journal    a string that only grows, until it is written afresh
    receipts   a list of the most recent additions to them
    scorecard  a ranked session's own. No script runs at an expiry, so this is kept ready

Each write is announced on a channel that has the head's name.

A scorecard is one hash. It has its description under "card", and under the id of each of its
sessions that session's extras. In a cluster it lies in the same slot as they do.

For an entry of a contest, a session's script also gets the two keys of its shard of the standings,
and five last values: the entry's id, its member, its save, its entrant if it is new, and the
milliseconds until the close.

A session of an older format is read as it is, and marked with today's when it is next written.
"""

from flipgames.stores.journal.format import FORMAT_VERSION, MARKED_STAMP
from flipgames.stores.room import SHARE_FOR_NEW_SESSIONS

PARTS = ("head", "opening", "journal", "receipts", "scorecard")
MADE, DUE_FOR_RENEWAL, EXISTS, ENDED, ENTERED, NO_ROOM_FOR_RESULTS = range(1, 7)

_FUNCTIONS = f"""
local ttl, card_ttl = tonumber(ARGV[1]), tonumber(ARGV[2])
local head, opening, journal, receipts, own_card
local function use_session(first_key)
    head, opening, journal, receipts, own_card = unpack(KEYS, first_key, first_key + 4)
end
local function is_ranked(extras)
    return extras:find('"tally":{{', 1, true)
end
-- Another server may have given a key longer to live, which stands.
local function keep(key, milliseconds)
    milliseconds = math.max(milliseconds, redis.call('PTTL', key))
    redis.call('PEXPIRE', key, milliseconds)
    return milliseconds
end
local function renew()
    local life = keep(opening, ttl)
    for _, key in ipairs({{head, journal, receipts}}) do
        redis.call('PEXPIRE', key, life)
    end
    if redis.call('EXISTS', own_card) == 1 then keep(own_card, life + card_ttl) end
end
local function set_own_card(extras)
    local id, game = head:match('{{(.*)}}'), redis.call('HGET', opening, 'game')
    local description = cjson.encode({{game = game, sessions = {{id}}}})
    redis.call('HSET', own_card, 'card', description, id, extras)
end
local function set_head(version, stamp, extras)
    redis.call('SET', head, '{FORMAT_VERSION} ' .. version .. ' ' .. stamp .. extras)
    if is_ranked(extras) then set_own_card(extras) end
end
-- An access list may forbid channels. Streams then go by their slow poll.
local function announce(sender)
    redis.pcall('PUBLISH', head, sender)
end
-- A contest is given a little longer than it must be kept, so that most writes need not renew it.
local function renew_contest(first_key, delay)
    for index = first_key, #KEYS do keep(KEYS[index], math.ceil(1.01 * card_ttl + delay)) end
end
local function has_standing()
    return #KEYS == 7 and redis.call('HEXISTS', KEYS[7], ARGV[#ARGV - 4]) == 1
end
local function is_barred()
    return #KEYS == 7 and redis.call('HEXISTS', KEYS[7], ARGV[#ARGV - 4] .. ':entrant') == 1
end
local function take_out(places, entries, entry)
    local old = redis.call('HGET', entries, entry)
    return old and redis.call('ZREM', places, old:match('^[^\\n]*')) or 0
end
local function place()
    local entry, member, save, entrant, delay = unpack(ARGV, #ARGV - 4)
    local life = redis.call('PTTL', KEYS[7])
    if save == '' then save = redis.call('HGET', KEYS[7], entry):match('\\n(.*)') end
    if entrant ~= '' then redis.call('HSET', KEYS[7], entry .. ':entrant', entrant) end
    take_out(KEYS[6], KEYS[7], entry)
    redis.call('ZADD', KEYS[6], 0, member)
    redis.call('HSET', KEYS[7], entry, member .. '\\n' .. save)
    if life < card_ttl + delay then
        renew_contest(6, delay)
        return {DUE_FOR_RENEWAL}
    end
    redis.call('PEXPIRE', KEYS[6], life) -- The set is a new key if it had no other member.
    return 1
end
local function insert(game, levels, origin, block, stamp, extras)
    redis.call('SET', journal, block)
    redis.call('HSET', opening, 'game', game, 'levels', levels, 'origin', origin)
    redis.call('DEL', receipts)
    set_head(0, stamp, extras)
    renew()
end
"""

_COMMON = f"""{_FUNCTIONS}
use_session(1)
local format, version, stamp, extras =
    string.match(redis.call('GET', head) or '', '^(%d+) ?(%d*) ?([^\\n]*\\n?)(.*)')
if format and tonumber(format) > {FORMAT_VERSION} then
    return redis.error_reply('NEWER a session is from a newer release of flipgames')
end
-- Under an eviction policy a session can lose some of its keys. Then it is gone.
local exists = format and redis.call('EXISTS', opening, journal) == 2
-- Before format 5, a ranked session had no card of its own.
local function catch_up_own_card()
    if tonumber(format) < 5 and is_ranked(extras) then
        renew() -- After a first write, Redis takes more even when it is full.
        set_own_card(extras)
        renew()
    end
end
"""

# Redis itself refuses only at its limit, which would stop the games in progress too. The third
# value is the share of its memory up to which results are taken, or 1 for a session that leaves
# none.
_KEEP_RESERVE = f"""
local info = redis.pcall('INFO', 'memory')
if type(info) == 'string' and info:find('maxmemory_policy:noeviction', 1, true) then
    local function figure(name) return tonumber(info:match('\\n' .. name .. ':(%d+)') or 0) end
    local used = figure('used_memory') - figure('mem_not_counted_for_evict')
    local most = figure('maxmemory')
    if most > 0 and used > most * {SHARE_FOR_NEW_SESSIONS} then
        return redis.error_reply('OOM the rest is kept for games in progress')
    end
    if most > 0 and used > most * ARGV[3] then return {NO_ROOM_FOR_RESULTS} end
end
"""

# In a script, Redis checks its memory limit only until the first write. So the first write in
# each of the next three is one that the limit refuses, and none is refused halfway.
INSERT = f"""{_COMMON}
if exists then return {EXISTS} end
if has_standing() or is_barred() then return {ENTERED} end
if redis.call('EXISTS', own_card) == 1 then return {ENDED} end
{_KEEP_RESERVE}
insert(unpack(ARGV, 4, 9))
return #KEYS == 7 and place() or {MADE}
"""

# After the card's key, description and delay come five keys, an id and six values for each session.
INSERT_CARD = f"""{_FUNCTIONS}
local card, description = KEYS[1], ARGV[4]
if redis.call('HEXISTS', card, 'card') == 1 then return {EXISTS} end
{_KEEP_RESERVE}
redis.call('HSET', card, 'card', description)
redis.call('PEXPIRE', card, card_ttl + ARGV[5])
for index = 0, (#KEYS - 1) / 5 - 1 do
    local at = 6 + 7 * index
    use_session(2 + 5 * index)
    insert(unpack(ARGV, at + 1, at + 6))
    redis.call('HSET', card, ARGV[at], ARGV[at + 6])
end
return 1
"""

# For a session on a scorecard, that is a sixth key, and the session's id follows.
WRITE = f"""{_COMMON}
local expected, block, new_stamp, new_version, new_extras, addition, kept, levels, sender =
    unpack(ARGV, 3)
if not exists or stamp ~= expected then return 0 end
if levels == '' then
    redis.call('APPEND', journal, block)
else
    redis.call('SET', journal, block)
    redis.call('HSET', opening, 'levels', levels)
end
if addition ~= '' then
    redis.call('RPUSH', receipts, addition)
    redis.call('LTRIM', receipts, '-' .. kept, -1)
end
local card, session_id = KEYS[6], ARGV[12]
if #KEYS == 6 and redis.call('HEXISTS', card, session_id) == 1 then
    redis.call('HSET', card, session_id, new_extras)
    keep(card, card_ttl)
end
set_head(new_version, new_stamp, new_extras)
announce(sender)
renew()
return has_standing() and place() or 1
"""

FETCH = f"""{_COMMON}
local known, offset = ARGV[3], tonumber(ARGV[4])
if not exists then return 0 end
catch_up_own_card()
renew()
if stamp == known then return 1 end
local header = {{}}
if offset == 0 or redis.call('GETRANGE', journal, offset - #known, offset - 1) ~= known then
    offset = 0
    header = redis.call('HMGET', opening, 'game', 'levels', 'origin')
end
local tail, additions = redis.call('GETRANGE', journal, offset, -1), {{}}
local _, marked = ('\\n' .. tail):gsub('\\n{MARKED_STAMP.replace("+", "%+")}', '')
if offset == 0 or marked > 0 then
    additions = redis.call('LRANGE', receipts, offset == 0 and 0 or -marked, -1)
end
return {{
    stamp, redis.call('STRLEN', journal), version, tail, additions,
    redis.call('HGET', opening, 'dictionary') or '', extras, header
}}
"""

# A replica, a full disk and the memory limit each refuse this, though all of them answer a PING.
PROBE = """
redis.call('SET', KEYS[1], '')
redis.call('DEL', KEYS[1])
"""

FETCH_CARD = "return redis.call('HGETALL', KEYS[1])"

REPLACE_CARD = """
if redis.call('HGET', KEYS[1], 'card') ~= ARGV[3] then return 0 end
redis.call('HSET', KEYS[1], 'card', ARGV[4])
return redis.call('PEXPIRE', KEYS[1], math.ceil(1.01 * ARGV[2] + ARGV[5]))
"""

UNLIST = """
for index = 4, #ARGV do
    local listed_at = redis.call('ZSCORE', KEYS[1], ARGV[index])
    if listed_at and tonumber(listed_at) < tonumber(ARGV[3]) then
        redis.call('ZREM', KEYS[1], ARGV[index])
    end
end
"""

HOLD = f"""{_COMMON}
if not exists then return end
local life = math.max(ttl, tonumber(ARGV[3]))
for _, key in ipairs({{head, opening, journal, receipts}}) do redis.call('PEXPIRE', key, life) end
redis.call('PEXPIRE', own_card, life + card_ttl)
"""

# It gets a session's head, or the card that keeps its record.
EXTRAS_WITH = """
local extras
if KEYS[1]:find(':head$') then extras = (redis.call('GET', KEYS[1]) or ''):match('\\n(.*)')
else extras = redis.call('HGET', KEYS[1], KEYS[1]:match('{(.*)}')) end
return extras and extras:find(ARGV[3], 1, true) and extras
"""

# The sixth key stays for a minute, and tells other servers' streams that this was no expiry.
DELETE = f"""{_COMMON}
if exists then
    catch_up_own_card()
    local kept = redis.call('PTTL', own_card) - redis.call('PTTL', opening)
    redis.call('PEXPIRE', own_card, math.max(card_ttl, kept))
end
redis.call('DEL', head, opening, journal, receipts)
if exists then redis.call('SET', KEYS[6], '', 'PX', 60000) end
announce(ARGV[3])
return exists and 1 or 0
"""

RENEW = f"{_FUNCTIONS} renew_contest(1, ARGV[3])"

# The rest get the two keys of a shard.
SET_LIFETIME = """
for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, math.ceil(1.01 * ARGV[2] + ARGV[3])) end
"""

CLEAR = "redis.call('UNLINK', KEYS[1], KEYS[2])"

READ_PAGE = """
local members = redis.call('ZRANGEBYLEX', KEYS[1], '[' .. ARGV[3], '+', 'LIMIT', 0, ARGV[4])
local entrants = {}
for index, member in ipairs(members) do
    entrants[index] = redis.call('HGET', KEYS[2], member:match('"id":"(.-)"') .. ':entrant')
end
return {
    members, entrants,
    redis.call('ZLEXCOUNT', KEYS[1], '-', '(' .. ARGV[3]), redis.call('ZCARD', KEYS[1])
}
"""

READ_ENTRY = "return redis.call('HMGET', KEYS[2], ARGV[3], ARGV[3] .. ':entrant')"

SET_ENTRANT = """
if redis.call('HEXISTS', KEYS[2], ARGV[3]) == 0 then return 0 end
redis.call('HSET', KEYS[2], ARGV[3] .. ':entrant', ARGV[4])
return 1
"""

REMOVE_ENTRY = f"""{_FUNCTIONS}
local entry, entrant = ARGV[3], ARGV[3] .. ':entrant'
if take_out(KEYS[1], KEYS[2], entry) == 0 then return 0 end
if ARGV[4] == '1' then redis.call('HSET', KEYS[2], entrant, '')
else redis.call('HDEL', KEYS[2], entrant) end
return redis.call('HDEL', KEYS[2], entry)
"""
