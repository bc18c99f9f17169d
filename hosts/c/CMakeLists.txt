cmake_minimum_required(VERSION 3.21)
project(skirmish C)

# An installed Fracas, unless the project around this one has built it with add_subdirectory(path/to/fracas/capi fracas).
if(NOT TARGET fracas::fracas)
    find_package(fracas 0.1 REQUIRED)
endif()

add_executable(skirmish main.c)
target_link_libraries(skirmish PRIVATE fracas::fracas)
