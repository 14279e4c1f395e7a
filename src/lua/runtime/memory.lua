-- `collectgarbage`, with answers that do not depend on bytes.
local host = ...

local PERIOD_TICKS = 60
-- The runtime's own tables count too, so recordings depend on how many it makes.
local KIB_PER_TABLE = 0.125

local collect = collectgarbage
local running, mode = true, "incremental"
local settings = { setpause = 200, setstepmul = 100 }

function collectgarbage(option, value)
  option = option or "collect"
  -- Code that a replay may skip gets its answers, and changes nothing.
  local acts = host.in_tick()
  if option == "collect" or option == "step" then
    if acts then host.collect(collect) end
    return option == "step" or 0
  elseif option == "count" then
    return host.tables() * KIB_PER_TABLE
  elseif option == "isrunning" then
    return running
  elseif option == "stop" or option == "restart" then
    if acts then running = option == "restart" end
    return 0
  elseif option == "incremental" or option == "generational" then
    local before = mode
    if acts then mode = option end
    return before
  elseif settings[option] then
    local before = settings[option]
    if acts then settings[option] = value or 0 end
    return before
  end
  host.fail("bad argument #1 to 'collectgarbage' (invalid option '" .. tostring(option) .. "')")
end

return function(tick)
  if running and tick % PERIOD_TICKS == 0 then host.collect(collect) end
end
