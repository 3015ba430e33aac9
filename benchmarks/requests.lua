-- For wrk: post the lines of a file ("PATH BODY") in turn, with a pause in ms if one is given.

local prepared, index, pause = {}, 0, 0

function init(args)
  for line in io.lines(args[1]) do
    local path, body = line:match("(%S+) (.*)")
    table.insert(prepared, wrk.format("POST", path, { ["Content-Type"] = "application/json" }, body))
  end
  pause = tonumber(args[2])
  if pause > 0 then
    delay = function() return pause end
  end
end

function request()
  index = index % #prepared + 1
  return prepared[index]
end

function done(summary, latency)
  local e = summary.errors
  print(summary.requests, summary.duration, e.connect + e.read + e.write + e.status + e.timeout,
    latency:percentile(50), latency:percentile(99), latency.max)
end
