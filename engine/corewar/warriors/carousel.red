;redcode-94nop
;name Carousel
;author tickwright
;strategy Imp ring: three imps that each write the next one's instruction.
;assert CORESIZE == 8000

; An imp copies itself to the cell that it will run next, so it walks through
; the core and is hard to hit. A lone imp cannot kill: whoever it overwrites
; becomes an imp too. A ring can, because its cells only work for processes
; that take turns in step. A victim's process runs off the end and dies.

leg     equ     2667            ; 3 * 2667 = 8001: three legs come round, one cell on
points  equ     8               ; processes; more than three make the ring a spiral

        org     launch

; Three SPLs make eight processes, which run each later line one after another.
launch  spl     1
        spl     1
        spl     1
        jmp     @route, >route  ; each takes the next entry of the table

route   dat     0, 1            ; B counts through the table
n       for     points
        jmp     imp + (n - 1) * leg
        rof

imp     mov.i   #0, leg         ; with # the source is this cell itself
        end
