-- A dragon. The game server sends its hp and the heroes'; the dragon answers with what it does.

turns_since_breath = 0
is_enraged = false

local function living(heroes)
    local found = {}
    for _, hero in ipairs(heroes) do
        if hero.hp > 0 then
            table.insert(found, hero)
        end
    end
    table.sort(found, function(a, b) return a.hp < b.hp end)
    return found
end

function box(uuid, constants, current_status, previous_status)
    local heroes = living(current_status.heroes)
    if #heroes == 0 or current_status.hp <= 0 then
        return nil
    end
    turns_since_breath = turns_since_breath + 1

    if not is_enraged and current_status.hp < constants.rage_below then
        is_enraged = true
        print("enraged at", current_status.hp, "hp")
        return "roar", { taunt = "You will burn for that!" }
    end

    if #heroes > 1 and turns_since_breath >= (is_enraged and 2 or 4) then
        turns_since_breath = 0
        -- The third value adds to the timer: breathing fire leaves it out of breath.
        return "breath", { damage = math.random(8, 16) }, constants.recovery
    end

    print("the weakest is", heroes[1].name)
    return "bite", { target = heroes[1].name, damage = math.random(10, 22) }
end
