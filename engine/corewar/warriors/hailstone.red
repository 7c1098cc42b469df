;redcode-94nop
;name Hailstone
;author tickwright
;strategy Stone: a tiny loop that drops DAT bombs all over the core.
;assert CORESIZE == 8000

; A process that runs a DAT dies. A stone never looks where it throws: it is
; small and fast, so it tends to hit a big, careful scanner before it is found.
; It loses to paper, which multiplies faster than single bombs can kill.

; The step shares the factor 5 with the core size, so bombs land on every fifth
; cell and no other. The loop fits in the gap between two of them.
step    equ     2365

        org     fork

fork    spl     #0, <-300       ; keeps feeding processes in; one hit is not fatal
throw   mov.i   bomb, fork - 1 + step
        add.ab  #step, throw    ; aim the next bomb
        djn.f   throw, <-500    ; loop, and damage one more cell for free
        dat     0, 0            ; one of the fifth cells: our own bombs land here
bomb    dat     >-1, >1
        end
