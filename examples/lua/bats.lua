-- Each bat is a coroutine, which yields once a tick.
local field = require("field")
local swarm = require("swarm")

local bats = {}
local REACH = 24

local function fly(bat, target, speed, each_tick)
  while not field.approach(bat, target, speed) do
    if each_tick then each_tick() end
    coroutine.yield()
  end
end

local function hunt(bat, state)
  local lantern = state.lantern
  fly(bat, { x = math.random(80, field.WIDTH - 80), y = math.random(40, 120) }, 3)
  bat.target = { x = lantern.x, y = lantern.y }
  for _ = 1, 45 do coroutine.yield() end
  fly(bat, bat.target, 9, function()
    if lantern.shaken == 0 and field.distance(bat, lantern) < REACH then
      lantern.oil, lantern.shaken = lantern.oil - 1, 90
      swarm.scatter(state)
    end
  end)
  bat.target = nil
  fly(bat, { x = math.random(0, field.WIDTH), y = -40 }, 5)
end

function bats.update(state)
  if state.ticks % math.max(50, 200 - 3 * state.caught) == 0 then
    local bat = { x = math.random(0, 1) * (field.WIDTH + 80) - 40, y = math.random(0, 100) }
    state.bats[bat] = coroutine.create(hunt)
  end
  for bat, brain in pairs(state.bats) do
    assert(coroutine.resume(brain, bat, state))
    if coroutine.status(brain) == "dead" then state.bats[bat] = nil end
  end
end

return bats
