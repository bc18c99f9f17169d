# Runs COMMAND, which must succeed and print what is in the file EXPECTED.
execute_process(COMMAND ${COMMAND} OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
file(READ "${EXPECTED}" expected)
string(REPLACE "\r" "" printed "${printed}")
string(REPLACE "\r" "" expected "${expected}")
if(NOT printed STREQUAL expected)
    message(FATAL_ERROR "It printed\n${printed}\nand ${EXPECTED} has\n${expected}")
endif()
