;redcode-nano
;name Switcher
;strategy Bombs backwards, starting from a place that moves on in every round.
;assert CORESIZE == 80
        ldp.ab  #1, bomb
        sub.ab  #13, bomb
        stp.b   bomb, #1
bomb    mov.i   2, <0
        jmp     bomb
