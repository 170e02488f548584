-- A deterministic workload that spreads its time over Lua's components. Prints one checksum.

local ROUNDS = 250
local NAMES = {"basalt", "chalk", "flint", "gneiss", "jasper", "marble", "pumice", "quartz"}
local seed, checksum = 7, 0

local function random(limit)
    seed = seed * 48271 % 2147483647
    return seed % limit + 1
end

local function mix(value)
    checksum = (checksum * 31 + value) % 1000000007
end

local function compile()
    local lines = {"local a, b = ..., 1"}
    for line = 2, 150 do
        lines[line] = ("if a %% %d == 0 then b = (b * %d + a) %% 9973 else a = a + 1 end"):format(
            random(9) + 1, random(50))
    end
    local source = table.concat(lines, "\n") .. "\nreturn b"
    for start = 1, 4 do
        mix(load(source)(start))
    end
end

local function ways_to_climb(steps)
    return steps < 2 and 1 or ways_to_climb(steps - 1) + ways_to_climb(steps - 2)
end

local function grow(depth)
    return depth == 0 and {} or {grow(depth - 1), grow(depth - 1)}
end

local function count(tree)
    return tree[1] and count(tree[1]) + count(tree[2]) + 1 or 1
end

local function sort_records()
    local records, by_key = {}, {}
    for id = 1, 1000 do
        records[id] = {id = id, weight = random(100000)}
        by_key[records[id].weight] = id
    end
    table.sort(records, function(a, b)
        return a.weight < b.weight or a.weight == b.weight and a.id < b.id
    end)
    mix(records[1].id + by_key[records[500].weight])
end

local function edit_text()
    local words = {}
    for at = 1, 600 do
        words[at] = NAMES[random(#NAMES)] .. random(1000)
    end
    local text = table.concat(words, " ")
    for name, number in text:gmatch("(%a+)(%d+)") do
        mix(#name + tonumber(number))
    end
    mix(#text:gsub("[aeiou]%a", string.upper))
end

local function switch_and_fail()
    local squares = coroutine.wrap(function()
        for n = 1, 500 do
            coroutine.yield(n * n)
        end
    end)
    for _ = 1, 500 do
        mix(select(2, pcall(error, squares())))
    end
end

for _ = 1, ROUNDS do
    compile()
    mix(ways_to_climb(19) + count(grow(11)))
    sort_records()
    edit_text()
    switch_and_fail()
end
print("checksum", checksum)
