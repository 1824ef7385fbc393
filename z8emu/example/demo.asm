; Example firmware for the Z8 Encore! evaluation board.
;
; It greets the terminal, echoes what is typed and shifts it onto the marquee.
; The left and right buttons count down and up, and the middle one goes back to 0.
;
; Two interrupts do the timely work: timer 0 multiplexes the LEDs and samples the
; buttons, and the UART's receiver fills a queue. The main loop sleeps until
; one of them leaves it something to do.

        INCLUDE "ez8.inc"

CLOCK           EQU     18432000
BAUD            EQU     57600
DIVISOR         EQU     CLOCK / (16 * BAUD)
TICK            EQU     CLOCK / 1000            ; clocks in a millisecond

LEFT            EQU     3                       ; the buttons' bits: PD3, PF6 and PF7
MIDDLE          EQU     6
RIGHT           EQU     7

DIRECTION       EQU     1                       ; a port's sub-registers
ALTERNATE       EQU     2

MAIN_GROUP      EQU     %00                     ; working registers
HANDLER_GROUP   EQU     %10

        VECTOR  RESET = start
        VECTOR  TIMER0 = tick
        VECTOR  UART0_RX = receive

        SEGMENT NEAR_BSS
ticks:          DS      2                       ; milliseconds since reset
count:          DS      1                       ; 0 to 99
text:           DS      4                       ; the characters on the marquee
column:         DS      1                       ; the one being lit, 0 to 4
held:           DS      1                       ; buttons that are down
pressed:        DS      1                       ; presses that main has yet to see
head:           DS      1                       ; where the queue is written
tail:           DS      1                       ; where it is read
variables_end:

        SEGMENT FAR_BSS
queue:          DS      256                     ; a whole page, so an index wraps by itself

; Point rr2 at an address in flash.
POINT:  MACRO   address
        LD      r2, #HIGH(address)
        LD      r3, #LOW(address)
        ENDMACRO

        SEGMENT CODE

start:  SCOPE
        SRP     #MAIN_GROUP
        LDX     SPH, #%0F                       ; the stack grows down from the top of RAM
        LDX     SPL, #%00
        LD      r0, #ticks
$clear: CLR     @r0
        INC     r0
        CP      r0, #variables_end
        JR      NE, $clear

        LDX     PAADDR, #ALTERNATE              ; PA4 and PA5 go to UART0
        LDX     PACTL, #%30
        LDX     U0BRH, #HIGH(DIVISOR)
        LDX     U0BRL, #LOW(DIVISOR)
        LDX     U0CTL0, #%C0                    ; transmit and receive, 8N1

        LDX     PEADDR, #DIRECTION              ; ports E and G drive the LEDs
        LDX     PECTL, #0
        LDX     PGADDR, #DIRECTION
        LDX     PGCTL, #0

        LDX     T0RH, #HIGH(TICK)
        LDX     T0RL, #LOW(TICK)
        LDX     T0CTL, #%81                     ; on, continuous
        LDX     IRQ0ENL, #%30                   ; timer 0 and UART0's receiver
        EI

        LD      text, #'E'
        LD      text + 1, #'Z'
        LD      text + 2, #'8'
        LD      text + 3, #'!'
        POINT   greeting
        CALL    print

main:   SCOPE
        CP      pressed, #0
        JR      EQ, $keys
        CALL    on_button
$keys:  CP      tail, head
        JR      EQ, $sleep
        CALL    on_key
        JR      main
$sleep: HALT
        JR      main

; Take a key from the queue and echo it.
on_key: SCOPE
        LD      r2, #HIGH(queue)
        LD      r3, tail
        LDX     r0, @rr2
        INC     tail
        CALL    send
        CP      r0, #'\r'
        JR      NE, show
        LD      r0, #'\n'
        JP      send

; Shift the character in r0 onto the marquee, if the font has it.
show:   SCOPE
        CP      r0, #'a'
        JR      ULT, $upper
        CP      r0, #'z'
        JR      UGT, $done
        SUB     r0, #'a' - 'A'
$upper: CP      r0, #' '
        JR      ULT, $done
        CP      r0, #'_'
        JR      UGT, $done
        LD      text, text + 1
        LD      text + 1, text + 2
        LD      text + 2, text + 3
        LD      text + 3, r0
$done:  RET

; Change the count, then print it and show it.
on_button: SCOPE
        LD      r1, pressed
        XOR     pressed, r1                     ; keeps a press that has only just come
        BTJZ    LEFT, r1, $right
        SUB     count, #1
        JR      NC, $right
        LD      count, #99
$right: BTJZ    RIGHT, r1, $zero
        INC     count
        CP      count, #100
        JR      EQ, $reset
$zero:  BTJZ    MIDDLE, r1, $say
$reset: CLR     count
$say:   POINT   label
        CALL    print
        LD      r0, #'N'
        CALL    show
        LD      r0, #'='
        CALL    show
        LD      r0, #'0' - 1
        LD      r1, count
$tens:  INC     r0
        SUB     r1, #10
        JR      NC, $tens
        CALL    send
        CALL    show
        LD      r0, r1
        ADD     r0, #'0' + 10
        CALL    send
        CALL    show
        POINT   newline
        JR      print

; Send the string at rr2.
print:  SCOPE
        LDC     r0, @rr2
        OR      r0, r0
        JR      Z, $done
        CALL    send
        INCW    rr2
        JR      print
$done:  RET

; Send r0, as soon as the transmitter has room.
send:   TMX     U0STAT0, #%04
        JR      Z, send
        LDX     U0TXD, r0
        RET

; Interrupt: a byte has arrived.
receive: SCOPE
        PUSHX   RP
        SRP     #HANDLER_GROUP
        LD      r2, #HIGH(queue)
        LD      r3, head
        LDX     r0, U0RXD
        LDX     @rr2, r0
        INC     r3
        CP      r3, tail
        JR      EQ, $full
        LD      head, r3
$full:  POPX    RP
        IRET

; Interrupt: a millisecond has passed.
tick:   SCOPE
        PUSHX   RP
        SRP     #HANDLER_GROUP
        INCW    ticks
        CALL    refresh
        TM      ticks + 1, #15                  ; 16 ms apart, so that bounces are missed
        JR      NZ, $done
        CALL    scan
$done:  POPX    RP
        IRET

; Note which buttons have gone down. A pressed one reads 0.
scan:   LDX     r0, PFIN
        AND     r0, #1 << MIDDLE | 1 << RIGHT
        LDX     r1, PDIN
        AND     r1, #1 << LEFT
        OR      r0, r1
        XOR     r0, #1 << LEFT | 1 << MIDDLE | 1 << RIGHT
        LD      r1, held
        LD      held, r0
        COM     r1
        AND     r0, r1
        OR      pressed, r0
        RET

; Light the next column of all four matrices. Each stores the rows (PG0 to PG6)
; and the columns (PE4 to PE0, active low) when its own clock pin rises.
refresh: SCOPE
        INC     column
        CP      column, #5
        JR      ULT, $light
        CLR     column
$light: POINT   column_pins
        ADD     r3, column
        ADC     r2, #0
        LDC     r0, @rr2
        LDX     PEOUT, r0
        LD      r4, #text
        CALL    rows
        ORX     PEOUT, #%80                     ; D1
        CALL    rows
        ORX     PGOUT, #%80                     ; D2
        CALL    rows
        ORX     PEOUT, #%20                     ; D3
        CALL    rows
        ORX     PEOUT, #%40                     ; D4
        RET

; Put the current column of the character at r4 on the rows, and move r4 on.
rows:   LD      r2, @r4
        INC     r4
        LD      r3, #5
        MULT    rr2
        ADD     r3, column
        ADC     r2, #0
        ADD     r3, #LOW(font - 5 * ' ')
        ADC     r2, #HIGH(font - 5 * ' ')
        LDC     r0, @rr2
        LDX     PGOUT, r0
        RET

        SEGMENT ROM_DATA
greeting:
        DB      "Hello from the Z8 Encore!\r\n"
        DB      "Type to write on the LEDs. The buttons count: left down, right up, middle to 0.\r\n", 0
label:  DB      "\r\ncount ", 0
newline:
        DB      "\r\n", 0
column_pins:
        DB      01111b, 10111b, 11011b, 11101b, 11110b

; From space to underscore: five columns each, left first, with the top row in bit 0.
font:
        DB      %00, %00, %00, %00, %00,  %00, %00, %5F, %00, %00   ;   !
        DB      %00, %03, %00, %03, %00,  %14, %7F, %14, %7F, %14   ; " #
        DB      %24, %2A, %7F, %2A, %12,  %63, %13, %08, %64, %63   ; $ %
        DB      %36, %49, %59, %26, %50,  %00, %00, %03, %00, %00   ; & '
        DB      %00, %1C, %22, %41, %00,  %00, %41, %22, %1C, %00   ; ( )
        DB      %2A, %1C, %3E, %1C, %2A,  %08, %08, %3E, %08, %08   ; * +
        DB      %00, %50, %30, %00, %00,  %08, %08, %08, %08, %08   ; , -
        DB      %00, %60, %60, %00, %00,  %60, %10, %08, %04, %03   ; . /
        DB      %3E, %51, %49, %45, %3E,  %00, %42, %7F, %40, %00   ; 0 1
        DB      %62, %51, %49, %49, %46,  %41, %49, %49, %49, %36   ; 2 3
        DB      %18, %14, %12, %7F, %10,  %27, %45, %45, %45, %39   ; 4 5
        DB      %3E, %49, %49, %49, %30,  %01, %61, %19, %05, %03   ; 6 7
        DB      %36, %49, %49, %49, %36,  %06, %49, %49, %49, %3E   ; 8 9
        DB      %00, %36, %36, %00, %00,  %00, %56, %36, %00, %00   ; : ;
        DB      %08, %14, %22, %41, %00,  %14, %14, %14, %14, %14   ; < =
        DB      %00, %41, %22, %14, %08,  %02, %01, %59, %09, %06   ; > ?
        DB      %3E, %41, %5D, %55, %1E,  %7E, %09, %09, %09, %7E   ; @ A
        DB      %7F, %49, %49, %49, %36,  %3E, %41, %41, %41, %22   ; B C
        DB      %7F, %41, %41, %41, %3E,  %7F, %49, %49, %49, %41   ; D E
        DB      %7F, %09, %09, %09, %01,  %3E, %41, %41, %49, %3A   ; F G
        DB      %7F, %08, %08, %08, %7F,  %00, %41, %7F, %41, %00   ; H I
        DB      %20, %40, %41, %3F, %01,  %7F, %08, %14, %22, %41   ; J K
        DB      %7F, %40, %40, %40, %40,  %7F, %02, %0C, %02, %7F   ; L M
        DB      %7F, %06, %08, %30, %7F,  %3E, %41, %41, %41, %3E   ; N O
        DB      %7F, %09, %09, %09, %06,  %3E, %41, %51, %21, %5E   ; P Q
        DB      %7F, %09, %19, %29, %46,  %26, %49, %49, %49, %32   ; R S
        DB      %01, %01, %7F, %01, %01,  %3F, %40, %40, %40, %3F   ; T U
        DB      %0F, %30, %40, %30, %0F,  %7F, %20, %18, %20, %7F   ; V W
        DB      %63, %14, %08, %14, %63,  %03, %04, %78, %04, %03   ; X Y
        DB      %61, %51, %49, %45, %43,  %00, %7F, %41, %41, %00   ; Z [
        DB      %03, %04, %08, %10, %60,  %00, %41, %41, %7F, %00   ; \ ]
        DB      %04, %02, %01, %02, %04,  %40, %40, %40, %40, %40   ; ^ _
