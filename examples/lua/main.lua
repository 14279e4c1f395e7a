-- Fireflies: lead them to the jar with your lantern, and keep it away from the bats.
local art = require("art")
local bats = require("bats")
local field = require("field")
local swarm = require("swarm")

local LANTERN_SPEED = 4.5
local DIRECTIONS = {
  ArrowLeft = { -1, 0 }, ArrowRight = { 1, 0 }, ArrowUp = { 0, -1 }, ArrowDown = { 0, 1 },
  KeyA = { -1, 0 }, KeyD = { 1, 0 }, KeyW = { 0, -1 }, KeyS = { 0, 1 },
}

local function new_night(state)
  state.lantern = { x = field.WIDTH / 2, y = field.HEIGHT / 2, oil = 3, shaken = 0 }
  state.aim = nil
  state.flies = {} -- each firefly is a key, with "wild" or "following" as its value
  state.bats = {}
  state.caught = 0
  state.ticks = 0
end

function setup(ctx)
  local state = { held = {}, age = 0, best = ctx.storage.get("best") or 0 }
  new_night(state)
  return state
end

local function read_input(state, inputs)
  for _, input in ipairs(inputs) do
    if input.type == "keydown" and DIRECTIONS[input.code] then
      state.held[input.code], state.aim = true, nil
    elseif input.type == "keyup" then
      state.held[input.code] = nil
    elseif input.type == "blur" then
      state.held = {}
    elseif input.type == "pointermove" or input.type == "pointerdown" then
      state.aim = { x = input.x, y = input.y }
    end
    local again = input.type == "pointerdown" or (input.type == "keydown" and input.code == "Space")
    if again and state.lantern.oil == 0 then new_night(state) end
  end
end

local function move_lantern(state)
  local lantern = state.lantern
  local target = state.aim or { x = lantern.x, y = lantern.y }
  for code in pairs(state.held) do
    target.x = target.x + DIRECTIONS[code][1] * LANTERN_SPEED
    target.y = target.y + DIRECTIONS[code][2] * LANTERN_SPEED
  end
  field.approach(lantern, target, LANTERN_SPEED)
  field.confine(lantern)
  lantern.shaken = math.max(0, lantern.shaken - 1)
end

function update(state, ctx)
  state.age = state.age + 1
  read_input(state, ctx.inputs)
  if state.lantern.oil == 0 then return end
  state.ticks = state.ticks + 1
  move_lantern(state)
  swarm.update(state)
  bats.update(state)
  if state.lantern.oil == 0 then
    ctx.marker("dark")
    if state.caught > state.best then
      state.best = state.caught
      ctx.storage.set("best", state.best)
    end
  end
end

function draw(state, view)
  art.draw(state, view.context)
end

function result(state)
  return { caught = state.caught, oil = state.lantern.oil }
end
