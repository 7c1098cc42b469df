-- Builds all that a script can reach, from Luau's own library and the host's functions.
-- A change to how many steps these functions take can change stored replays.

local host = ...
local charge, null, array_mark = host.charge, host.null, host.array_mark
local library = {}

for _, name in {
	"assert", "error", "getmetatable", "ipairs", "rawequal", "rawget", "rawlen", "rawset", "select",
	"tonumber", "type", "typeof", "unpack",
} do
	library[name] = _G[name]
end
for _, name in { "bit32", "coroutine", "math", "string", "table", "utf8" } do
	library[name] = table.clone(_G[name])
end
library._VERSION = "Luau"
-- These would show the order of a table's slots, and catch a lack of memory.
library.table.foreach, library.coroutine.finally = nil, nil

local function fail(message: string)
	error(message, 0)
end

local function expect_table(value: any, name: string)
	if type(value) ~= "table" then
		fail(`invalid argument #1 to '{name}' (table expected, got {type(value)})`)
	end
end

local function size_of(value: any): number
	return if type(value) == "string" then #value elseif type(value) == "table" then rawlen(value) else 0
end

-- Pays for a built-in's work beforehand, since nothing can interrupt it.
local function pay(steps: number)
	if steps >= 16 and not charge(steps) then
		fail("the call was stopped")
	end
end

-- Tables are visited in the order of their keys: numbers, then strings, then false and true.

local KEY_RANKS = { number = 1, string = 2, boolean = 3 }
local NO_ORDER = "cannot loop over a table that has a table or function as a key: such keys have no order"

local function sorted_keys(subject: { [any]: any }): { any }
	local keys, names, has_order = {}, {}, true
	for key in next, subject do
		if type(key) == "number" then
			keys[#keys + 1] = key
		elseif type(key) == "string" then
			names[#names + 1] = key
		elseif type(key) ~= "boolean" then
			has_order = false
		end
	end
	if not has_order then
		fail(NO_ORDER)
	end
	table.sort(keys)
	table.sort(names)
	table.move(names, 1, #names, #keys + 1, keys)
	if rawget(subject, false) ~= nil then
		keys[#keys + 1] = false
	end
	if rawget(subject, true) ~= nil then
		keys[#keys + 1] = true
	end
	return keys
end

function library.pairs(subject: any): any
	expect_table(subject, "pairs")
	local keys, position = sorted_keys(subject), 0
	return function(): (any, any)
		while position < #keys do
			position += 1
			local value = rawget(subject, keys[position])
			if value ~= nil then
				return keys[position], value
			end
		end
		return nil, nil
	end, subject, nil
end

function library.next(subject: any, after: any): (any, any)
	expect_table(subject, "next")
	local after_rank = KEY_RANKS[type(after)] or 0
	local best, best_rank, has_order = nil, 4, true
	-- Each key takes the same steps, so that the sum does not depend on the order of the slots.
	for key in next, subject do
		local rank = KEY_RANKS[type(key)]
		if not rank then
			has_order = false
		elseif rank > after_rank or rank == after_rank and (if rank == 3 then key and not after else key > after) then
			if rank < best_rank or rank == best_rank and (if rank == 3 then best else key < best) then
				best, best_rank = key, rank
			end
		end
	end
	if not has_order then
		fail(NO_ORDER)
	end
	return best, if best == nil then nil else rawget(subject, best)
end

-- Every `for ... in` loop is rewritten to go through this.
function library.__each(iterator: any, ...: any): ...any
	local subject, after = ...
	if iterator == library.next and after == nil then
		return library.pairs(subject)
	elseif type(iterator) == "table" then
		local custom = getmetatable(iterator) ~= nil and host.metafield(iterator, "__iter")
		if custom then
			return custom(iterator)
		elseif getmetatable(iterator) == nil or not host.metafield(iterator, "__call") then
			return library.pairs(iterator)
		end
	end
	return iterator, ...
end

-- Text never shows an address.

local HAS_ADDRESS = { table = true, ["function"] = true, thread = true, userdata = true }

function library.tostring(value: any): string
	if value == null then
		return "null"
	elseif HAS_ADDRESS[type(value)] and not (type(value) == "table" and host.metafield(value, "__tostring")) then
		return type(value)
	end
	return tostring(value)
end

function library.string.format(...: any): string
	local arguments = table.pack(...)
	for position = 2, arguments.n do
		if HAS_ADDRESS[type(arguments[position])] then
			arguments[position] = library.tostring(arguments[position])
		end
	end
	return string.format(table.unpack(arguments, 1, arguments.n))
end

function library.print(...: any)
	local words = table.pack(...)
	for position = 1, words.n do
		words[position] = library.tostring(words[position])
	end
	words[words.n + 1] = ""
	host.print(table.concat(words, " "))
end

-- A script may catch any error but the lack of memory, which need not come again in a replay.

local function screen(succeeded: boolean, ...: any): (boolean, ...any)
	if not succeeded then
		host.screen((...))
	end
	return succeeded, ...
end

function library.pcall(...: any): (boolean, ...any)
	return screen(pcall(...))
end

function library.xpcall(body: any, handler: any, ...: any): (boolean, ...any)
	return screen(xpcall(body, function(cause: any): any
		host.screen(cause)
		return handler(cause)
	end, ...))
end

function library.coroutine.resume(...: any): (boolean, ...any)
	return screen(coroutine.resume(...))
end

local function rethrow(succeeded: boolean, ...: any): ...any
	if not succeeded then
		error((...), 0)
	end
	return ...
end

-- Luau's own would reword the error.
function library.coroutine.wrap(body: any): any
	local thread = coroutine.create(body)
	return function(...: any): ...any
		return rethrow(screen(coroutine.resume(thread, ...)))
	end
end

function library.setmetatable(subject: any, metatable: any): any
	if type(metatable) == "table" and rawget(metatable, "__mode") ~= nil then
		fail("weak tables are not allowed: they would show when garbage is collected")
	end
	return setmetatable(subject, metatable)
end

-- Built-ins that can be slow.

function library.table.move(subject: any, first: any, last: any, ...: any): any
	local from, to = tonumber(first) or 0, tonumber(last) or 0
	-- Anything larger would wrap around.
	pay(if math.abs(from) < 2 ^ 31 and math.abs(to) < 2 ^ 31 then (to - from) / 2 else math.huge)
	return table.move(subject, first, last, ...)
end

function library.table.sort(subject: any, ...: any)
	pay(size_of(subject) * 8)
	table.sort(subject, ...)
end

for _, name in { "find", "gmatch", "gsub", "match", "split" } do
	local search = string[name]
	library.string[name] = function(text: any, pattern: any, ...: any): ...any
		pay(size_of(text) * (1 / 4096 + size_of(pattern) // 32 / 4))
		return search(text, pattern, ...)
	end
end

-- Dice, time and mathematics are the same on every machine.

for name, implementation in host.math do
	library.math[name] = function(x: any, y: any): number
		if tonumber(x) == nil or (name == "atan2" or name == "pow") and tonumber(y) == nil then
			fail(`invalid argument to '{name}' (number expected)`)
		end
		return implementation(tonumber(x), if y == nil then nil else tonumber(y))
	end
end

local function whole(value: any, name: string): number
	local number = tonumber(value)
	if number == nil or not (math.abs(number) <= 2 ^ 53) then
		fail(`invalid argument to '{name}' (number expected)`)
	end
	return (math.modf(number :: number))
end

function library.math.random(low: any, high: any): number
	if low == nil and high == nil then
		return host.draw()
	elseif high == nil then
		low, high = 1, low
	end
	low, high = whole(low, "random"), whole(high, "random")
	if low > high then
		fail("invalid argument to 'random' (interval is empty)")
	end
	return low + math.floor(host.draw() * (high - low + 1))
end

function library.math.randomseed(seed: any)
	host.reseed(whole(seed, "randomseed"))
end

library.os = {
	clock = function(): number
		return host.now()
	end,
	time = function(date: any): number?
		return if date == nil then math.floor(host.now()) else os.time(date)
	end,
	date = function(format: any, time: any): any
		local in_utc = "!" .. string.gsub(format or "%c", "^!", "")
		return os.date(in_utc, time or math.floor(host.now()))
	end,
	difftime = os.difftime,
}

library.json = {
	null = null,
	array = function(items: any): any
		items = if items == nil then {} else items
		expect_table(items, "array")
		return setmetatable(items, array_mark)
	end,
	encode = function(value: any): string
		local text, cause = host.encode(value)
		pay(if text then #text / 2 else 100000)
		return text or fail(cause)
	end,
}

-- Methods of strings, and interpolation, must come here too.
local string_metatable = getmetatable("")
string_metatable.__index = library.string
table.freeze(string_metatable)
for _, member in library do
	if type(member) == "table" then
		table.freeze(member)
	end
end
return table.freeze(library)
