/* Carries the helper binaries inside the library; see src/oracle/process/embedded.cpp. */

.macro embed name, file
  .globl \name, \name\()_size
  .hidden \name, \name\()_size
\name:
  .incbin "\file"
1:
  .balign 4
\name\()_size:
  .int 1b - \name
.endm

.section .rodata
embed gramlearn_fork_server, fork_server
embed gramlearn_harness_host, harness_host

.section .note.GNU-stack, "", %progbits
