-- The meadow's size, and movement in it.
local field = { WIDTH = 800, HEIGHT = 500, JAR = { x = 400, y = 440 } }

function field.distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end

-- Moves `body` by at most `speed`, and says whether it has arrived.
function field.approach(body, target, speed)
  local distance = field.distance(body, target)
  local share = distance <= speed and 1 or speed / distance
  body.x = body.x + (target.x - body.x) * share
  body.y = body.y + (target.y - body.y) * share
  return share == 1
end

function field.confine(body)
  body.x = math.min(math.max(body.x, 16), field.WIDTH - 16)
  body.y = math.min(math.max(body.y, 16), field.HEIGHT - 40)
end

return field
