;redcode-94nop
;name Glacier
;author tickwright
;strategy Core-clear: wipes every cell in turn, with SPLs first and then DATs.
;assert CORESIZE == 8000

; A stone leaves gaps; a clear leaves none. The first lap lays SPLs, which slow
; anything that runs them. The later laps lay DATs, which kill.
;
; The pointer lies just behind the code, so each lap ends by overwriting it with
; a bomb. That bomb's B field restarts the wipe past our code, and its A field
; chooses the next lap's bomb. Constant changes to the pointer also trip up imps.

restart equ     last - pointer + 1

        org     engine

pointer dat     stun, restart   ; A: which bomb; B: where it goes
        dat     0, 0
kill    dat     kill - pointer, restart
stun    spl     #kill - pointer, restart

engine  spl     #0, 0           ; many processes, so one hit is not fatal
wipe    mov.i   *pointer, >pointer
        mov.i   *pointer, >pointer
last    djn.f   wipe, <-1000    ; loop, and damage cells backwards as well
        end
