;redcode-nano
;name Sprinkler
;strategy Splits without end, and drops a bomb on every seventh cell.
;assert CORESIZE == 80
        spl     #0, 0
loop    mov.i   bomb, @bomb
        add.ab  #7, bomb
        jmp     loop
bomb    dat     #0, #9
