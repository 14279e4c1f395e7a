-- Drawing, through the canvas's own 2D context. It reads the state and changes nothing.
local field = require("field")

local art = {}
local WIDTH, HEIGHT, JAR, TURN = field.WIDTH, field.HEIGHT, field.JAR, 2 * math.pi

local function disc(g, x, y, radius, colour)
  g.fillStyle = colour
  g:beginPath()
  g:arc(x, y, radius, 0, TURN)
  g:fill()
end

local function glow(g, x, y, radius, rgb, strength)
  local light = g:createRadialGradient(x, y, 0, x, y, radius)
  light:addColorStop(0, ("rgba(%s, %.2f)"):format(rgb, strength))
  light:addColorStop(1, ("rgba(%s, 0)"):format(rgb))
  disc(g, x, y, radius, light)
end

local function text(g, words, x, y, size, align)
  g.font, g.textAlign, g.fillStyle = size .. "px sans-serif", align, "#f4efd3"
  g:fillText(words, x, y)
end

local function meadow(g)
  local sky = g:createLinearGradient(0, 0, 0, HEIGHT)
  sky:addColorStop(0, "#0b1030")
  sky:addColorStop(1, "#2f4468")
  g.fillStyle = sky
  g:fillRect(0, 0, WIDTH, HEIGHT)
  g.fillStyle = "#8793c4"
  for i = 1, 50 do g:fillRect(i * i * 37 % WIDTH, i * i * i * 11 % 300, 1.5, 1.5) end
  glow(g, 660, 100, 90, "220, 228, 255", 0.25)
  disc(g, 660, 100, 28, "#e6e9f7")
  disc(g, 150, 900, 520, "#1a3140")
  disc(g, 680, 1000, 600, "#152a35")
  g.fillStyle = "#0c1d20"
  g:fillRect(0, HEIGHT - 28, WIDTH, 28)
end

local function jar(g, caught)
  glow(g, JAR.x, JAR.y, 50 + math.min(caught, 50), "214, 255, 130", 0.3)
  g.fillStyle, g.strokeStyle, g.lineWidth = "rgba(190, 225, 240, 0.14)", "#b9d8e6", 2
  g:beginPath()
  g:roundRect(JAR.x - 26, JAR.y - 26, 52, 60, 11)
  g:rect(JAR.x - 18, JAR.y - 34, 36, 8)
  g:fill()
  g:stroke()
  for i = 1, math.min(caught, 40) do
    disc(g, JAR.x + 19 * math.sin(i * i), JAR.y + 5 + 23 * math.cos(i * 2.4), 1.8, "#eaffa6")
  end
end

local function lantern(g, it)
  if it.oil > 0 then glow(g, it.x, it.y, 80, "255, 190, 100", it.shaken > 0 and 0.2 or 0.55) end
  g.fillStyle = it.oil > 0 and it.shaken // 6 % 2 == 0 and "#ffe2a0" or "#6b5a44"
  g:fillRect(it.x - 7, it.y - 9, 14, 18)
  g.fillStyle = "#4a2f1c"
  g:fillRect(it.x - 9, it.y - 13, 18, 4)
  g:fillRect(it.x - 9, it.y + 9, 18, 4)
end

local function bat(g, it, age)
  if it.target then glow(g, it.target.x, it.target.y, 30, "255, 80, 80", 0.6) end
  local flap = math.sin(age / 3) * 11
  g.fillStyle = "#7a5c9e"
  g:beginPath()
  for _, side in ipairs { -1, 1 } do
    g:moveTo(it.x, it.y - 4)
    g:lineTo(it.x + side * 28, it.y - flap)
    g:quadraticCurveTo(it.x + side * 12, it.y, it.x, it.y + 9)
  end
  g:fill()
  disc(g, it.x, it.y, 7, "#5c437d")
  for _, side in ipairs { -1, 1 } do disc(g, it.x + side * 3, it.y - 1, 1.4, "#ff8f8f") end
end

function art.draw(state, g)
  meadow(g)
  jar(g, state.caught)
  lantern(g, state.lantern)
  for fly, mood in pairs(state.flies) do
    local blink = mood == "following" and 0.8 or 0.45 + 0.3 * math.sin((state.age + fly.blink) / 9)
    glow(g, fly.x, fly.y, 13, "214, 255, 130", blink)
    disc(g, fly.x, fly.y, 2, "#f6ffd0")
  end
  for it in pairs(state.bats) do bat(g, it, state.age) end

  text(g, ("Caught %d    Best %d"):format(state.caught, state.best), 16, 30, 18, "left")
  text(g, "Oil " .. ("●"):rep(state.lantern.oil), WIDTH - 16, 30, 18, "right")
  if state.lantern.oil == 0 then
    text(g, "The lantern is out. Click or press Space.", WIDTH / 2, 210, 26, "center")
  elseif state.ticks < 240 then
    text(g, "Lead the fireflies to the jar, with the mouse or the arrows.", WIDTH / 2, 380, 18, "center")
  end
end

return art
