# Builds the Rust crate with cargo, and offers it as fracas::fracas (static) and fracas::shared.
cmake_minimum_required(VERSION 3.21)

file(STRINGS "${CMAKE_CURRENT_SOURCE_DIR}/../Cargo.toml" version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(fracas VERSION ${version} DESCRIPTION "Decides who can execute, counter or grab whom" LANGUAGES C)

option(FRACAS_TESTS "Build the sample hosts and the tests" ${PROJECT_IS_TOP_LEVEL})
option(FRACAS_INSTALL "Add the rules for installing" ${PROJECT_IS_TOP_LEVEL})
set(FRACAS_RUST_TARGET "" CACHE STRING "A Rust target triple, to cross-compile")
set(FRACAS_CARGO_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")

include(cmake/build.cmake)
include(cmake/targets.cmake)
fracas_import("${FRACAS_LIBRARY_DIR}" "${FRACAS_LIBRARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/include" GLOBAL)
add_dependencies(fracas::fracas fracas_build)
add_dependencies(fracas::shared fracas_build)

if(FRACAS_INSTALL)
    include(cmake/install.cmake)
endif()
if(FRACAS_TESTS)
    enable_testing()
    add_subdirectory(tests/c)
endif()
