-- The library functions of Lua 5.2, 5.1 and LuaJIT. Each version gets those of the ones before it here.
local _, version = ...
local math, string, table, debug = math, string, table, debug
local floor, exp, tointeger, select, type = math.floor, math.exp, math.tointeger, select, type

-- These versions have one kind of number, and drop the fraction where they need a whole one.
local function whole(value)
  if math.type(value) ~= "float" then return value end
  return tointeger(value < 0 and math.ceil(value) or floor(value)) or value
end

local function with_whole_numbers(stock)
  return function(...)
    local given = table.pack(...)
    for i = 1, given.n do given[i] = whole(given[i]) end
    return stock(table.unpack(given, 1, given.n))
  end
end

for _, name in ipairs { "byte", "char", "rep", "sub" } do
  string[name] = with_whole_numbers(string[name])
end
local random, randomseed, format = math.random, math.randomseed, string.format
function math.random(low, high)
  if low == nil then return random() end
  if high == nil then return random(whole(low)) end
  return random(whole(low), whole(high))
end

function math.randomseed(seed)
  if seed == nil then return randomseed() end
  -- LuaJIT seeds with all the bits of a fraction.
  local bits = version == "luajit" and not tointeger(seed) and string.unpack("i8", string.pack("d", seed))
  return randomseed(bits or whole(seed))
end

function string.format(pattern, ...)
  local given, index = table.pack(...), 0
  for conversion in string.gmatch(pattern, "%%[-+ #%d.]*([%a%%])") do
    if conversion ~= "%" then index = index + 1 end
    if string.find(conversion, "[cdiouxX]") then given[index] = whole(given[index]) end
  end
  return format(pattern, table.unpack(given, 1, given.n))
end

function math.pow(x, y) return x ^ y end
function math.log10(x) return math.log(x, 10) end
function math.cosh(x) return (exp(x) + exp(-x)) / 2 end
function math.sinh(x) return (exp(x) - exp(-x)) / 2 end
function math.tanh(x) return 1 - 2 / (exp(2 * x) + 1) end
function math.ldexp(x, power) return x * 2.0 ^ (power // 2) * 2.0 ^ (power - power // 2) end
function math.frexp(x)
  if x == 0 or x ~= x or math.abs(x) == math.huge then return x, 0 end
  local power = floor(math.log(math.abs(x), 2)) + 1
  local fraction = math.ldexp(x, -power)
  if math.abs(fraction) < 0.5 then return fraction * 2, power - 1 end
  if math.abs(fraction) >= 1 then return fraction / 2, power + 1 end
  return fraction, power
end
math.atan2, unpack, loadstring = math.atan, table.unpack, load
package.loaders = package.searchers

function table.maxn(list)
  local most = 0
  for key in pairs(list) do
    if type(key) == "number" and key > most then most = key end
  end
  return most
end

local function unsigned(value) return floor(value % 0x100000000) end
local function signed(value) return (unsigned(value) ~ 0x80000000) - 0x80000000 end

-- `finish` makes a result of 32 bits, and `count_of` a shift's distance.
local function bit_library(finish, count_of)
  local function folding(start, step)
    return function(...)
      local sum = start
      for i = 1, select("#", ...) do sum = step(sum, unsigned((select(i, ...)))) end
      return finish(sum)
    end
  end
  local function rotate(x, count)
    x, count = unsigned(x), floor(count) % 32
    return finish(x << count | x >> 32 - count)
  end
  return {
    band = folding(-1, function(a, b) return a & b end),
    bor = folding(0, function(a, b) return a | b end),
    bxor = folding(0, function(a, b) return a ~ b end),
    bnot = function(x) return finish(~unsigned(x)) end,
    lshift = function(x, count) return finish(unsigned(x) << count_of(count)) end,
    rshift = function(x, count) return finish(unsigned(x) >> count_of(count)) end,
    arshift = function(x, count)
      count = count_of(count)
      return finish(count < 0 and unsigned(x) << -count or signed(x) // (1 << math.min(count, 32)))
    end,
  }, rotate, function(x, count) return rotate(x, -count) end
end

local bits, left, right = bit_library(unsigned, floor)
bits.lrotate, bits.rrotate = left, right
function bits.btest(...) return bits.band(...) ~= 0 end
function bits.extract(x, at, width) return unsigned(x) >> at & (1 << (width or 1)) - 1 end
function bits.replace(x, field, at, width)
  local mask = (1 << (width or 1)) - 1 << at
  return unsigned(unsigned(x) & ~mask | unsigned(field) << at & mask)
end
bit32, package.loaded.bit32 = bits, bits
if version == "5.2" then return end

math.mod, string.gfind = math.fmod, string.gmatch
function table.getn(list) return #list end
function table.setn() end
function gcinfo() return floor(collectgarbage("count")) end

local function until_answered(iterate)
  return function(list, visit)
    for key, value in iterate(list) do
      local answer = visit(key, value)
      if answer ~= nil then return answer end
    end
  end
end
table.foreach, table.foreachi = until_answered(pairs), until_answered(ipairs)

-- A level counts from the caller of setfenv or getfenv.
local function environment_of(target)
  local found = type(target) == "function" and target or debug.getinfo((target or 1) + 2, "f").func
  for index = 1, debug.getinfo(found, "u").nups do
    local name, value = debug.getupvalue(found, index)
    if name == "_ENV" then return found, index, value end
  end
  return found
end

function getfenv(target)
  local _, _, environment = environment_of(target)
  return target ~= 0 and environment or _G
end

function setfenv(target, environment)
  local found, index = environment_of(target)
  if index then debug.upvaluejoin(found, index, function() return environment end, 1) end
  return found
end

function package.seeall(exports) setmetatable(exports, { __index = _G }) end
function module(name, ...)
  local exports = _G
  for part in string.gmatch(name, "[^.]+") do
    exports[part] = rawget(exports, part) or {}
    exports = exports[part]
  end
  exports._M, exports._NAME, package.loaded[name] = exports, name, exports
  setfenv(2, exports)
  for _, apply in ipairs { ... } do apply(exports) end
end
if version == "5.1" then return end

bit, left, right = bit_library(signed, function(count) return floor(count) & 31 end)
bit.rol, bit.ror, bit.tobit = left, right, signed
function bit.bswap(x) return (string.unpack("<i4", string.pack(">I4", unsigned(x)))) end
function bit.tohex(x, digits)
  digits = digits or 8
  return string.sub(format(digits < 0 and "%08X" or "%08x", unsigned(x)), -math.abs(digits))
end

local function nothing() end
jit = { on = nothing, off = nothing, flush = nothing, status = function() return false end }
jit.version, jit.os, jit.arch = "LuaJIT 2.1", "Other", "wasm"
function table.new() return {} end
function table.clear(list)
  for key in next, list do list[key] = nil end
end
local loaded = package.loaded
loaded.bit, loaded.jit, loaded["table.new"], loaded["table.clear"] = bit, jit, table.new, table.clear
