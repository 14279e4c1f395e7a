-- The parts of the standard library that would reach the real machine.
local host = ...

local select, tostring, concat, pack = select, tostring, table.concat, table.pack
local date, time, random, randomseed = os.date, os.time, math.random, math.randomseed

os.clock = host.clock

function os.time(fields)
  if fields == nil then return host.time() end
  return host.zoned(time(fields))
end

function os.date(format, at)
  return host.zoned(date(format, at or host.time()))
end

function math.randomseed(...)
  if select("#", ...) == 0 then return randomseed(random(0), random(0)) end
  return randomseed(...)
end

function print(...)
  local words = pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  host.print(concat(words, "\t", 1, words.n))
end

local warnings = false
function warn(...)
  local text = concat({ ... })
  if select("#", ...) == 1 and text:sub(1, 1) == "@" then
    warnings = text == "@on" or (warnings and text ~= "@off")
  elseif warnings then
    host.print("Lua warning: " .. text)
  end
end

local FILES = "Use ctx.files.read(name) and ctx.files.write(name, data), or ctx.storage."
local INPUT = "Read the player's input from ctx.inputs, and files with ctx.files.read(name)."
local OUTPUT = "Use print() for messages, and ctx.files.write(name, data) for files."
local PROGRAM = "Have the host do it, and send the outcome to ctx.inputs as a command, "
  .. "or use ctx.task or ctx.sync."

local function refuse(library, prefix, name, advice)
  local message = prefix .. name .. " is not available, since a replay could not repeat it. "
  library[name] = host.refusal(message .. advice)
end

for _, name in ipairs { "close", "lines", "open", "tmpfile" } do refuse(io, "io.", name, FILES) end
for _, name in ipairs { "input", "read" } do refuse(io, "io.", name, INPUT) end
for _, name in ipairs { "flush", "output", "write" } do refuse(io, "io.", name, OUTPUT) end
for _, name in ipairs { "remove", "rename", "tmpname" } do refuse(os, "os.", name, FILES) end
refuse(io, "io.", "popen", PROGRAM)
refuse(os, "os.", "execute", PROGRAM)
refuse(os, "os.", "getenv", "Pass settings in ctx.params, or keep them in ctx.storage.")
refuse(os, "os.", "exit", "Set a flag in the state, and name the moment with ctx.marker(name).")
refuse(debug, "debug.", "debug", INPUT)
refuse(package, "package.", "loadlib", "Write the module in Lua, or pass its data in ctx.params.")

local file = getmetatable(io.stdout)
file.__tostring = nil
for _, name in ipairs { "lines", "read", "seek" } do refuse(file.__index, "file:", name, INPUT) end
for _, name in ipairs { "close", "flush", "setvbuf", "write" } do
  refuse(file.__index, "file:", name, OUTPUT)
end
