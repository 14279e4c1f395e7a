-- Runs the other parts, and returns what the host keeps on the main thread's stack.
local host, parts, seed = ...

-- The collector in collector.ts takes over.
collectgarbage("stop")
collectgarbage()

math.randomseed(seed)
local _, generator = debug.getupvalue(math.random, 1)

-- With no line numbers of their own, the parts leave an error's position to the game's code.
local function run(name, ...)
  local part = assert(load(parts[name], "=" .. name))
  return assert(load(string.dump(part, true), "=retick", "b"))(host, ...)
end

local periodic_collection = run("memory")
run("library")
local compile = run("modules")
local ctx, tasks = run("context")
local view = run("view")
local on_error, calls = run("main", ctx, tasks, view, compile, periodic_collection)
return on_error, calls, ctx, generator
