;redcode-94nop
;name Heron
;author tickwright
;strategy Scanner: finds code, stuns it with SPLs, then clears the core.
;assert CORESIZE == 8000

; Killing one copy of a paper achieves nothing. But a process that runs an SPL
; carpet makes useless processes without end, and they share the warrior's turns
; until the rest of it stands still. So: look for anything that is not empty,
; bury it under SPLs, and only at the end go round with DATs.

step    equ     7
laps    equ     12              ; sightings of itself before the scan ends

        org     scan

probe   dat     0, 300          ; B points at the cell under inspection
stun    spl     #1, 1

bury    mov.i   stun, >probe    ; lay SPLs forwards
        jmn.f   bury, @probe    ; until the next cell is empty
scan    add.ab  #step, probe
        jmz.f   scan, @probe    ; empty: keep looking
        slt.b   probe, #last - probe + 1
        jmp     bury            ; beyond our own code, so it is the enemy
        mov.ab  #last - probe + 1, probe
        djn     scan, #laps

clear   mov.i   kill, >probe    ; the enemy is slow now: finish it
        jmp     clear
kill    dat     0, last - probe + 1
last    dat     0, 0
        end
