-- A Stratego player: it takes what it can beat, probes the unknown with cheap pieces, and otherwise
-- walks toward the nearest enemy worth attacking.

local STRENGTH = {
    flag = 0, spy = 1, scout = 2, miner = 3, sergeant = 4, lieutenant = 5, captain = 6, major = 7,
    colonel = 8, general = 9, marshal = 10, bomb = 11,
}

function setup(view)
    -- Any other army is placed at random.
    if view.army.bomb == 6 then
        return "2629262M25/53S8275826/4B475B44B7/33326B3BFB"
    end
end

local function beats(attacker, defender)
    return STRENGTH[attacker] > STRENGTH[defender]
        or attacker == "miner" and defender == "bomb"
        or attacker == "spy" and defender == "marshal"
end

-- What attacking `enemy` is worth to `piece`.
local function appetite(piece, enemy)
    if enemy.rank then
        return beats(piece.rank, enemy.rank) and 10 + STRENGTH[enemy.rank] or enemy.rank == piece.rank and 1 or -20
    elseif enemy.moved then
        -- It is no bomb, so the strong may risk it.
        return STRENGTH[piece.rank] >= 5 and STRENGTH[piece.rank] or 2
    end
    return math.max(8 - STRENGTH[piece.rank], 0.1)
end

local function place(square)
    return tonumber(square:sub(2)), square:byte(1) - string.byte("a") + 1
end

function move(view)
    local enemies = {}
    for _, piece in pairs(view.board) do
        if not piece.mine then
            table.insert(enemies, piece)
        end
    end

    local best, best_score = nil, -math.huge
    for _, candidate in ipairs(view.moves) do
        local piece, victim = view.board[candidate.from], view.board[candidate.to]
        local score = 0
        if victim then
            score = appetite(piece, victim) * 2
        else
            local row, column = place(candidate.to)
            for _, enemy in ipairs(enemies) do
                local after = math.abs(enemy.row - row) + math.abs(enemy.column - column)
                if after < math.abs(enemy.row - piece.row) + math.abs(enemy.column - piece.column) then
                    score = math.max(score, appetite(piece, enemy) / (after + 1))
                end
            end
        end
        -- A little chance keeps it from pacing behind a lake.
        score = score + math.random() * 0.6
        if score > best_score then
            best, best_score = candidate, score
        end
    end
    return best
end
