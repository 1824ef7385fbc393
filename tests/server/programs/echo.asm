; Greets with a code page 850 box corner, then echoes UART0 to itself and UART1 to itself.
        VECTOR RESET = start
start:  ldx U0BRH, #0
        ldx U0BRL, #10          ; 115200 baud
        ldx U0CTL0, #%C0
        ldx U1BRH, #0
        ldx U1BRL, #10
        ldx U1CTL0, #%C0
        ldx SPH, #%0F
        ldx SPL, #0
        ld r0, #%C9
        call send
        ld r0, #'>'
        call send
loop:   tmx U1STAT0, #%80
        jr z, console
        ldx r0, U1RXD
wait1:  tmx U1STAT0, #%04
        jr z, wait1
        ldx U1TXD, r0
console:
        tmx U0STAT0, #%80
        jr z, loop
        ldx r0, U0RXD
        call send
        jr loop
send:   tmx U0STAT0, #%04
        jr z, send
        ldx U0TXD, r0
        ret
