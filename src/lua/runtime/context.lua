-- The game's `ctx`: one table for the whole run.
local host = ...

local type, ipairs, remove = type, ipairs, table.remove

local function generator(path)
  local random, streams = {}, {}

  function random.next() return (host.random_next(path)) end
  function random.float() return (host.random_float(path)) end

  function random.int(range, upper)
    if range == random then host.colon() end
    if upper ~= nil then
      host.fail("ctx.random.int(n) takes one number, and gives 0 to n - 1. "
        .. "For two bounds, use math.random(low, high).")
    end
    return (host.random_int(path, range))
  end

  function random.pick(items)
    if items == random then host.colon() end
    if type(items) ~= "table" or #items == 0 then
      host.fail("ctx.random.pick() needs a list with at least one item.")
    end
    return items[host.random_int(path, #items) + 1]
  end

  function random.shuffle(items)
    if items == random then host.colon() end
    if type(items) ~= "table" then host.fail("ctx.random.shuffle() needs a list.") end
    for i = #items, 2, -1 do
      local other = host.random_int(path, i) + 1
      items[i], items[other] = items[other], items[i]
    end
    return items
  end

  function random.stream(name)
    if name == random then host.colon() end
    local child = host.random_stream(path, name)
    streams[child] = streams[child] or generator(child)
    return streams[child]
  end

  return random
end

-- A body is held until its outcome arrives, whether or not it runs, so that a replay frees the
-- same objects as the recording did.
local waiting, last_id = {}, 0
local tasks = {}

function tasks.settle(inputs)
  for _, input in ipairs(inputs) do
    if input.type == "task" then
      for index, task in ipairs(waiting) do
        if task.label == input.label then
          remove(waiting, index)
          break
        end
      end
    end
  end
end

function tasks.run(id)
  for _, task in ipairs(waiting) do
    if task.id == id then return task.body() end
  end
end

local ctx = {
  tick = 0,
  inputs = {},
  random = generator("[]"),
  -- `local` is a keyword, so `ctx.clock.local` would not compile.
  clock = { now = host.clock_now, ["local"] = host.clock_local, local_ = host.clock_local },
  storage = {
    get = host.storage_get,
    set = host.storage_set,
    remove = host.storage_remove,
    keys = host.storage_keys,
  },
  files = {
    read = host.files_read,
    readBytes = host.files_read,
    write = host.files_write,
    exists = host.files_exists,
  },
  audio = { play = host.audio_play, isPlaying = host.audio_is_playing, stop = host.audio_stop },
  sync = host.sync,
  assert = host.assert,
  marker = host.marker,
}

function ctx.task(label, body)
  if label == ctx then host.colon() end
  if type(body) ~= "function" then host.fail("ctx.task() takes a label and a function.") end
  host.task(label, last_id + 1)
  last_id = last_id + 1
  waiting[#waiting + 1] = { id = last_id, label = label, body = body }
end

return ctx, tasks
