-- What every generated program begins with: something to work on, and a record of what happened.
redis.call('del', KEYS[1], 'list', 'hash')
math.randomseed(7)
local record = {}
local n, m, s, v = 3, -7.5, 'Hello, world 42', nil
local t, list = {x = 1, y = 'two', z = {3}}, {5, 3, 8, 1}

local function show(value, depth)
  if type(value) == 'number' then
    return value == 0 and '0' or string.format('%.17g', value)
  elseif type(value) ~= 'table' then
    return type(value):sub(1, 1) .. tostring(value)
  elseif depth == 3 then
    return '{...}'
  end
  local parts = {}
  for key, inner in pairs(value) do
    parts[#parts + 1] = show(key, depth + 1) .. '=' .. show(inner, depth + 1)
  end
  return '{' .. #value .. '|' .. table.concat(parts, ',') .. '}'
end

local function note(...)
  for i = 1, select('#', ...) do record[#record + 1] = show(select(i, ...), 0) end
  record[#record + 1] = ';'
  return ...
end

local function bump() n = n + 1 return n, s end

local meta = {}
for _, event in ipairs{'add', 'sub', 'mul', 'div', 'mod', 'pow', 'unm', 'concat', 'eq', 'lt',
                       'index', 'newindex', 'call'} do
  meta['__' .. event] = function(a, b) note(event, type(a), type(b)) return #record % 3 == 0 or 2 end
end
local object, other = setmetatable({}, meta), setmetatable({1}, meta)

local function step(body) note(pcall(body, 1, nil, 'three')) end

local function finish()
  note(n, m, s, v, t, list)
  return table.concat(record, ' ')
end
