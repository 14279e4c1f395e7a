-- `require`, `dofile` and `loadfile`, over the game's own files.
local host = ...

local load, error, pairs, concat = load, error, pairs, table.concat
local gsub, gmatch, package = string.gsub, string.gmatch, package

local function compile(path, mode, ...)
  local name, code = host.source(path or "")
  if not code then return nil, "cannot open " .. name .. ": it is not one of the game's Lua files" end
  local chunk, problem = load(code, "@" .. name, mode or "t", ...)
  if not chunk then return nil, problem end
  host.identify(chunk, name)
  return chunk
end

local function compile_or_fail(path)
  local chunk, problem = compile(path)
  return chunk or error(problem, 0)
end

loadfile = compile

function dofile(path)
  return compile_or_fail(path)()
end

function package.searchpath(name, path, separator, replacement)
  if separator ~= "" then
    local pattern = gsub(separator or ".", "%p", "%%%0")
    name = gsub(name, pattern, function() return replacement or "/" end)
  end
  local tried = {}
  for template in gmatch(path, "[^;]+") do
    local file, code = host.source((gsub(template, "%?", function() return name end)))
    if code then return file end
    tried[#tried + 1] = "no file '" .. file .. "' in the game's folder"
  end
  return nil, concat(tried, "\n\t")
end

local searchpath = package.searchpath
local function search_files(name)
  local file, problem = searchpath(name, package.path)
  if not file then return problem end
  return compile_or_fail(file), file
end

-- A module that draw() loaded first would have other ids, and other random numbers, than in a
-- replay that never draws. So a tick that wants it loads it again, and all that came with it.
local stock_require, loaded, loaded_aside = require, package.loaded, nil

function require(name)
  if host.in_tick() then
    if loaded_aside and loaded_aside[name] then
      for each in pairs(loaded_aside) do loaded[each] = nil end
      loaded_aside = nil
    end
  elseif name and not loaded[name] then
    loaded_aside = loaded_aside or {}
    loaded_aside[name] = true
  end
  return stock_require(name)
end

package.path = "?.lua;?/init.lua"
package.cpath = ""
package.searchers = { package.searchers[1], search_files }

return compile_or_fail
