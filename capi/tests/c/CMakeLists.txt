# The sample hosts, and what only a real C program can show. The API itself is tested from Rust, by `cargo test`.

enable_language(CXX)
set(hosts "${PROJECT_SOURCE_DIR}/../hosts")

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
if(MSVC)
    add_compile_options(/W4)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)
endif()

find_program(FRACAS_VALGRIND valgrind)
if(FRACAS_VALGRIND AND NOT CMAKE_CROSSCOMPILING)
    set(valgrind "${FRACAS_VALGRIND}" --quiet --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=all
        --show-leak-kinds=all "--suppressions=${CMAKE_CURRENT_SOURCE_DIR}/loader.supp")
else()
    message(STATUS "The C tests will run without valgrind")
endif()

function(add_host_test name expected)
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" "-DEXPECTED=${hosts}/expected/${expected}"
        "-DCOMMAND=${ARGN};${hosts}/moves.ron" -P "${CMAKE_CURRENT_SOURCE_DIR}/prints.cmake")
endfunction()

add_subdirectory("${hosts}/c" c)
add_host_test(c_host skirmish.txt ${valgrind} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:skirmish>)

add_subdirectory("${hosts}/cpp" cpp)
add_host_test(cpp_host battle.txt ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:battle>)

add_library(oldest_cpp OBJECT oldest.cpp)
set_target_properties(oldest_cpp PROPERTIES CXX_STANDARD 11)
target_link_libraries(oldest_cpp PRIVATE fracas::fracas)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    add_executable(reload reload.c)
    target_include_directories(reload PRIVATE "${PROJECT_SOURCE_DIR}/include")
    target_link_libraries(reload PRIVATE ${CMAKE_DL_LIBS})
    add_test(NAME reload COMMAND ${valgrind} $<TARGET_FILE:reload> $<TARGET_FILE:fracas::shared>)

    add_test(NAME exports COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exports" "${PROJECT_SOURCE_DIR}/include/fracas.h"
        $<TARGET_FILE:fracas::fracas> $<TARGET_FILE:fracas::shared>)

    add_executable(bench_host "${PROJECT_SOURCE_DIR}/../benches/hosts/c/main.c")
    target_compile_options(bench_host PRIVATE -O2)
    target_link_libraries(bench_host PRIVATE fracas::shared)
    set_target_properties(bench_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
