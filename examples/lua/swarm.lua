-- The fireflies are the keys of one table, and each draws random numbers as `pairs` comes to it.
-- In stock Lua that order follows their addresses, so no two runs would be alike.
local field = require("field")

local swarm = {}
local COUNT, LURE, JAR_MOUTH = 24, 70, 46

local function hatch()
  return {
    x = math.random(20, field.WIDTH - 20),
    y = math.random(20, 300),
    heading = math.random() * 2 * math.pi,
    blink = math.random(0, 99),
  }
end

function swarm.update(state)
  local count = 0
  for fly, mood in pairs(state.flies) do
    count = count + 1
    fly.heading = fly.heading + (math.random() - 0.5) * 0.7
    fly.x, fly.y = fly.x + math.cos(fly.heading) * 1.2, fly.y + math.sin(fly.heading) * 1.2
    field.confine(fly)
    local distance = field.distance(fly, state.lantern)
    if mood == "following" and field.distance(fly, field.JAR) < JAR_MOUTH then
      state.flies[fly] = nil
      state.caught = state.caught + 1
    elseif mood == "following" then
      field.approach(fly, state.lantern, distance / 24)
    elseif distance < LURE and state.lantern.shaken == 0 then
      state.flies[fly] = "following"
    end
  end
  if count < COUNT and (count < COUNT // 2 or state.ticks % 20 == 0) then
    state.flies[hatch()] = "wild"
  end
end

function swarm.scatter(state)
  for fly in pairs(state.flies) do state.flies[fly] = "wild" end
end

return swarm
