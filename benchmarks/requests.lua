-- For wrk: post the lines of a file ("PATH BODY") in turn, with a pause in ms if one is given.
-- With a third argument, each request has an Idempotency-Key that starts with it.

-- wrk asks for one request that it never sends, so the turn starts one before the first line.
local prepared, index, pause, keys, sent = {}, -1, 0, nil, 0

function init(args)
  for line in io.lines(args[1]) do
    local path, body = line:match("(%S+) (.*)")
    table.insert(prepared, wrk.format("POST", path, { ["Content-Type"] = "application/json" }, body))
  end
  pause, keys = tonumber(args[2]), args[3]
  if pause > 0 then
    delay = function() return pause end
  end
end

function request()
  index = index % #prepared + 1
  if not keys then return prepared[index] end
  sent = sent + 1
  return (prepared[index]:gsub("\r\n", string.format("\r\nIdempotency-Key: %s%08d\r\n", keys, sent), 1))
end

function done(summary, latency)
  local e = summary.errors
  print(summary.requests, summary.duration, e.connect + e.read + e.write + e.status + e.timeout,
    latency:percentile(50), latency:percentile(99), latency.max)
end
