-- Archers who never stand still in an enemy's reach, and who waste no arrows on the doomed.
-- Units without a bow get no order, and so follow the stock rule.

local function distance(a, b)
    return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + (a.z - b.z) ^ 2)
end

local function expected_damage(weapon, armor)
    local hits = 0
    for _, bonus in ipairs(weapon.bonuses) do
        hits = hits + math.clamp(21 + bonus - armor, 1, 20) / 20
    end
    return hits * (weapon.damage[1] + weapon.damage[2]) / 2
end

-- The nearest enemy who could be upon this archer after one more move, and can be outrun.
local function pursuer(view, archer)
    local nearest = nil
    for _, enemy in ipairs(view.enemies) do
        local kind = view.monsters[enemy.monster]
        if kind.melee and not kind.ranged and kind.speed < view.monsters[archer.monster].speed
            and distance(archer, enemy) < kind.melee.reach + kind.speed
            and (not nearest or distance(archer, enemy) < distance(archer, nearest)) then
            nearest = enemy
        end
    end
    return nearest
end

local function away_from(enemy, archer, speed)
    local dx, dy = archer.x - enemy.x, archer.y - enemy.y
    local length = math.sqrt(dx * dx + dy * dy)
    if length == 0 then
        return { speed, 0 }
    end
    return { dx / length * speed, dy / length * speed }
end

-- The enemy in range who is nearest to death, but not yet likely to die of this tick's arrows.
local function target_of(view, archer, bow, incoming)
    local best, best_score = nil, math.huge
    for _, enemy in ipairs(view.enemies) do
        local left = enemy.hp - (incoming[enemy.id] or 0)
        local score = left > 0 and left or 1e9 - left
        if distance(archer, enemy) < bow.reach and score < best_score then
            best, best_score = enemy, score
        end
    end
    return best
end

function orders(view)
    local given, incoming = {}, {}
    for _, archer in ipairs(view.units) do
        local kind = view.monsters[archer.monster]
        local danger = kind.ranged and pursuer(view, archer)
        local target = kind.ranged and target_of(view, archer, kind.ranged, incoming)
        if danger then
            table.insert(given, { unit = archer.id, move = away_from(danger, archer, kind.speed) })
        elseif target then
            local damage = expected_damage(kind.ranged, view.monsters[target.monster].armor)
            incoming[target.id] = (incoming[target.id] or 0) + damage
            table.insert(given, { unit = archer.id, attack = target.id })
        end
    end
    return given
end
