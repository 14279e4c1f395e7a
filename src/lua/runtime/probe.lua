-- What queries and diagnoses ask of a run. All of it runs aside.
local host, debug, state_of, ctx, view = ...
local globals, next, type, rawget, rawset, load, error = _G, next, type, rawget, rawset, load, error
local getinfo, getlocal, getupvalue = debug.getinfo, debug.getlocal, debug.getupvalue
local setupvalue, find, format = debug.setupvalue, string.find, string.format

local probe, compiled, locals = {}, {}, {}
local NIL = {}

local scope = setmetatable({}, {
  __index = function(_, name)
    local value = locals[name]
    if value == NIL then return nil elseif value ~= nil then return value end
    if name == "state" then return state_of() end
    return rawget(globals, name)
  end,
})

function probe.compile(expression)
  local chunk, problem = load("return (" .. expression .. "\n)", "=expression", "t", scope)
  compiled[expression] = chunk or error(problem, 0)
end

-- With `at_line`, a hook has called this, so the function that is running lies just below it.
function probe.evaluate(expression, at_line)
  locals = {}
  local running = at_line and getinfo(2, "fu")
  for _, get in next, running and { getupvalue, getlocal } or locals do
    for index = 1, 255 do
      local name, value = get(get == getlocal and 2 or running.func, index)
      if not name then break end
      if value == nil then locals[name] = NIL else locals[name] = value end
    end
  end
  return compiled[expression]()
end

function probe.load(name)
  local _, code = host.source(name)
  return load(code, "@" .. name, "t")
end

local function child_name(parent, key)
  if type(key) == "string" and find(key, "^[%a_][%w_]*$") then
    return parent == "" and key or parent .. "." .. key
  end
  return format("%s[%q]", parent, key)
end

-- Each place that holds a value, nearest first, with the state before all else.
local function slots()
  local found, seen, names = {}, { [ctx] = true, [view] = true, [package] = true }, {}
  local function add(slot)
    if names[slot.name] then slot.name = slot.name .. " (" .. #found .. ")" end
    names[slot.name], found[#found + 1] = true, slot
    slot.root = slot.root or slot.name
  end
  local function look_into(from)
    local value = from.value
    if type(value) ~= "table" and type(value) ~= "function" or seen[value] then return end
    seen[value] = true
    if type(value) == "table" then
      for key, field in next, value do
        if type(key) == "string" or type(key) == "number" or type(key) == "boolean" then
          add { name = child_name(from.name, key), root = from.root, parent = from.name, holder = value, key = key, value = field }
        end
      end
    elseif find(getinfo(value, "S").source, "^@") then
      for index = 1, getinfo(value, "u").nups do
        local name, held = getupvalue(value, index)
        local id = debug.upvalueid(value, index)
        if name ~= "_ENV" and not seen[id] then add { name = name, holder = value, key = index, value = held } end
        seen[id] = true
      end
    end
  end
  local roots = {
    { name = "state", root = "state", value = state_of() },
    { name = "", value = globals },
    { name = "package.loaded", value = package.loaded },
  }
  local done = 0
  for _, root in next, roots do
    look_into(root)
    while done < #found do
      done = done + 1
      look_into(found[done])
    end
  end
  return found, roots
end

local function set(slot, value)
  if type(slot.holder) == "table" then rawset(slot.holder, slot.key, value)
  else setupvalue(slot.holder, slot.key, value) end
end

function probe.variables()
  local list = {}
  for index, slot in next, (slots()) do
    local value, kind = slot.value, type(slot.value)
    if kind ~= "number" and kind ~= "string" and kind ~= "boolean" and value ~= nil then value = "<" .. kind .. ">" end
    list[index] = { name = slot.name, root = slot.root, value = value, parent = slot.parent, key = slot.parent and slot.key }
  end
  return list
end

function probe.assign(variables)
  local found, roots = slots()
  local by_name = {}
  for _, slot in next, roots do by_name[slot.name] = slot end
  for _, slot in next, found do by_name[slot.name] = slot end
  for index = 1, #variables do
    local given = variables[index]
    local parent = by_name[given.parent or false]
    local slot = by_name[given.name]
      or parent and type(parent.value) == "table" and { holder = parent.value, key = given.key }
    if slot and given.value ~= "<function>" then
      slot.value = given.value == "<table>" and {} or given.value
      by_name[given.name] = slot
      set(slot, slot.value)
    end
  end
end

local outside
function probe.note_outside()
  outside = {}
  for _, slot in next, (slots()) do
    if slot.root ~= "state" then outside[#outside + 1] = slot end
  end
end

function probe.reset_outside()
  for _, slot in next, (slots()) do
    if slot.root ~= "state" and slot.parent then set(slot, nil) end
  end
  for _, slot in next, outside do set(slot, slot.value) end
end

-- Stock Lua gives a list's items first and in order, and programs count on that.
function probe.other_order(table)
  local keys, items = {}, 0
  while rawget(table, items + 1) ~= nil do
    items = items + 1
    keys[items] = items
  end
  local others = {}
  for key in next, table do
    if math.type(key) ~= "integer" or key < 1 or key > items then others[#others + 1] = key end
  end
  for index = #others, 1, -1 do keys[#keys + 1] = others[index] end
  local at = 0
  return #others > 1 and function()
    for index = at + 1, #keys do
      at = index
      local value = rawget(table, keys[index])
      if value ~= nil then return keys[index], value end
    end
  end
end

function probe.reorder_pairs()
  local stock = pairs
  function pairs(table)
    local step, _, first = stock(table)
    local caller = getinfo(2, "Sl")
    local other = step == next and type(table) == "table" and host.other_order(table, caller.source, caller.currentline)
    if other then return other, table, nil end
    return step, _, first
  end
end

return probe
