-- Calls no command, and so measures the searching of text and the spelling of numbers.
local text, time, fields = ARGV[1], tonumber(ARGV[2]), 0
for _ in string.gmatch(text, '[^aeiou]+') do
  fields = fields + 1
end
local marked = string.find(text, 'needle', 1, true)
return {string.format('%.17g', time / (fields + 1)), marked or 0}
