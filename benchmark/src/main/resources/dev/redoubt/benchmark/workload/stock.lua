#!lua name=stock
-- How many of an item are free, and how many are held for orders.
local function available(keys)
  return tonumber(redis.call('HGET', keys[1], 'free')) or 0
end

-- Returns how many are left.
local function reserve(keys, args)
  local wanted = tonumber(args[1])
  if available(keys) < wanted then
    return redis.error_reply('out of stock')
  end
  redis.call('HINCRBY', keys[1], 'held', wanted)
  return redis.call('HINCRBY', keys[1], 'free', -wanted)
end

redis.register_function('reserve', reserve)
redis.register_function{function_name = 'available', callback = available, flags = {'no-writes'}}
