;redcode-94nop
;name Duckweed
;author tickwright
;strategy Paper: copies itself across the core faster than it can be bombed.
;assert CORESIZE == 8000

; Every copy makes more copies, so a stone's bombs cannot keep up, and sooner or
; later a copy lands on the stone. Paper loses to scanners, whose SPL bombs soak
; up its processes.
;
; The trick is to run as many processes as there are lines. All of them run the
; SPL, then each copies one line with the MOV, and the copy is complete just
; before the new processes start in it.

near    equ     1871            ; distances to the two children
far     equ     3417
sting   equ     2231

        org     sprout

sprout  spl     1               ; 2 processes
        spl     1               ; 4
        spl     1               ; 8

first   spl     @0, near        ; start the child; A and B also serve as pointers
        mov.i   }first, >first  ; copy one line, and step both pointers
second  spl     @0, far
        mov.i   }second, >second
        mov.i   bomb, >sting    ; eight bombs in a row somewhere else
        mov.i   {second, <last  ; copy this part once more, backwards
last    jmp     @0, -1213
bomb    dat     <2667, <5334    ; its decrements also break imp rings
        end
