;redcode-94nop
;name Lamprey
;author tickwright
;strategy Vampire: throws jumps that lure the enemy's processes into a pit.
;assert CORESIZE == 8000

; A fang is a JMP that leads back to the pit from wherever it lands. A process
; that runs one is put to work there: it multiplies, which starves the rest of
; its warrior, and wipes the core, its own comrades included. At last the wipe
; comes round to the pit, and the captives die by their own hand.

; Fangs land on every fifth cell, counted from `fang`, so the pit and the loop
; each fit between two such cells.
step    equ     1915

        org     bite

; The pit comes first, so that the wipe reaches it before it reaches the loop.
pit     spl     #0, 0           ; captives multiply,
        mov.i   stride, >broom  ; and sweep forwards from beyond our code
        jmp     pit
broom   dat     0, stride + 1

fang    jmp     pit, 0          ; A: the way back to the pit; B: where it goes
bite    add.f   stride, fang    ; further out, and the way back as much longer
        mov.i   fang, @fang
        jmp     bite
stride  dat     -step, step
        end
