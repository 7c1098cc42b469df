-- Globals last from call to call.
calls = 0

-- Called each time that the timer fires. The path and table that it returns go to the game server.
function box(uuid, constants, current_status, previous_status)
    calls = calls + 1
    if calls % constants.rounds == 0 then
        return "report", { hp = current_status.hp, heading = math.random(360) }
    end
end
