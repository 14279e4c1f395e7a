-- Runs the other parts, and returns what the host keeps on the main thread's stack.
local host, parts, seed, compat = ...

-- The collector in collector.ts takes over.
collectgarbage("stop")
collectgarbage()

math.randomseed(seed)
local _, generator = debug.getupvalue(math.random, 1)

-- With no line numbers of their own, the parts leave an error's position to the game's code.
local assert, load, dump = assert, load, string.dump
local function run_code(code, ...)
  return assert(load(dump(assert(load(code)), true), "=retick", "b"))(host, ...)
end
local function run(name, ...) return run_code(parts[name], ...) end

local periodic_collection = run("memory")
run("library")
local compile = run("modules")
if compat then run("compat", compat) end
local ctx, tasks = run("context")
local view = run("view")
local on_error, calls, state_of = run("main", ctx, tasks, view, compile, periodic_collection)

-- Made only when it is asked for, since a run counts the tables that there are.
local probe, probe_code, debug = nil, parts.probe, debug
debug.getregistry()["retick.probe"] = function(name, ...)
  probe = probe or run_code(probe_code, debug, state_of, ctx, view)
  return probe[name](...)
end
return on_error, calls, ctx, generator
