-- The `view` of draw(). Its canvas objects are userdata that canvas.ts stands behind.
local host = ...

local type = type

local function number(value)
  return type(value) == "userdata" and host.object_number(value) or value
end

debug.getregistry()["retick.object"] = {
  __name = "canvas object",
  __index = host.object_get,
  __newindex = host.object_set,
  __call = host.object_call,
  -- With no screen, a measurement is a stand-in too.
  __add = function(a, b) return number(a) + number(b) end,
  __sub = function(a, b) return number(a) - number(b) end,
  __mul = function(a, b) return number(a) * number(b) end,
  __div = function(a, b) return number(a) / number(b) end,
  __idiv = function(a, b) return number(a) // number(b) end,
  __unm = function(a) return -number(a) end,
  __lt = function(a, b) return number(a) < number(b) end,
  __le = function(a, b) return number(a) <= number(b) end,
}

return { canvas = host.view_canvas(), context = host.view_context(), alpha = 0 }
