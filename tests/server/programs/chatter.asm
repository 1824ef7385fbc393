; Counts down the line for ever, at 1152000 baud.
        VECTOR RESET = start
start:  ldx U0BRH, #0
        ldx U0BRL, #1
        ldx U0CTL0, #%C0
loop:   tmx U0STAT0, #%04
        jr z, loop
        ldx U0TXD, r0
        inc r0
        jr loop
