cmake_minimum_required(VERSION 3.21)
project(battle CXX)

# An installed Fracas, unless the project around this one has built it with add_subdirectory(path/to/fracas/capi fracas).
if(NOT TARGET fracas::fracas)
    find_package(fracas 0.1 REQUIRED)
endif()
find_package(Threads REQUIRED)

add_executable(battle main.cpp)
target_compile_features(battle PRIVATE cxx_std_17)
target_link_libraries(battle PRIVATE fracas::fracas Threads::Threads)
