-- What the host calls, and the handler of their errors.
local host, ctx, tasks, view, compile, periodic_collection = ...

local globals, type, rawget, tostring, pcall = _G, type, rawget, tostring, pcall
local getmetatable, traceback = debug.getmetatable, debug.traceback
local calls, state = {}, nil

-- Raw, since a game may make undefined globals an error.
local function required(name)
  local found = rawget(globals, name)
  if type(found) == "function" then return found end
  host.fail("A Lua game must define the global functions setup(ctx) and update(state, ctx), and "
    .. name .. " is " .. (found == nil and "missing" or "a " .. type(found)) .. ".")
end

-- In a VM that is thrown away. The file runs here only if its text leaves a doubt, and what else
-- goes wrong in it is for tick 0 to report.
function calls.check(entry)
  local chunk = compile(entry)
  local _, code = host.source(entry)
  code = "\n" .. code
  if code:find("\nfunction setup%(") and code:find("\nfunction update%(") then return end
  host.print = function() end
  if pcall(chunk) then
    required("setup")
    required("update")
  end
end

function calls.localise(data)
  ctx["local"], ctx.local_, view["local"], view.local_ = data, data, data, data
end

function calls.setup(entry, params)
  ctx.params = params
  compile(entry)()
  required("update")
  state = required("setup")(ctx)
  return state
end

function calls.update(tick, inputs)
  tasks.settle(inputs)
  ctx.tick, ctx.inputs = tick, inputs
  required("update")(state, ctx)
  periodic_collection(tick)
end

function calls.draw(alpha)
  local draw = rawget(globals, "draw")
  view.alpha = alpha + 0.0
  if type(draw) == "function" then draw(state, view) end
end

function calls.result()
  local result = rawget(globals, "result")
  if type(result) == "function" then return result(state) end
end

calls.task = tasks.run

local function message_of(thrown)
  if type(thrown) == "string" or type(thrown) == "number" then return thrown end
  local metatable = getmetatable(thrown)
  if metatable and rawget(metatable, "__tostring") then
    local ok, text = pcall(tostring, thrown)
    if ok then return text end
  end
  local message = type(thrown) == "table" and rawget(thrown, "message")
  return type(message) == "string" and message or "(error object is a " .. type(thrown) .. " value)"
end

local function on_error(thrown)
  return message_of(thrown) .. "\0" .. traceback(nil, 2)
end

return on_error, calls, function() return state end
