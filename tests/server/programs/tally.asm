; Clears one more bit of a byte in flash at each start, and sends that byte.
        VECTOR RESET = start
start:  ldx U0BRH, #0
        ldx U0BRL, #10
        ldx U0CTL0, #%C0
        ld r2, #%80
        ld r3, #0
        ldc r0, @rr2
        add r0, r0
        ldx %FF8, #%73
        ldx %FF8, #%8C
        ldc @rr2, r0
        ldx %FF8, #0
        ldc r0, @rr2
        ldx U0TXD, r0
rest:   jr rest
