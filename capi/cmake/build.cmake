# The target fracas_build, which leaves both libraries in FRACAS_LIBRARY_DIR.

find_program(FRACAS_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin"
    NO_CMAKE_FIND_ROOT_PATH)
if(NOT FRACAS_CARGO)
    message(FATAL_ERROR "Fracas is built with Rust, and cargo was not found. Install it from https://rustup.rs")
endif()
if(CMAKE_CROSSCOMPILING AND NOT FRACAS_RUST_TARGET)
    message(FATAL_ERROR "To cross-compile Fracas, set FRACAS_RUST_TARGET to a triple such as aarch64-linux-android")
endif()

# The names that cargo gives, and what Rust's standard library needs: `rustc --print native-static-libs`.
set(FRACAS_STATIC_FILE "${CMAKE_STATIC_LIBRARY_PREFIX}fracas_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(FRACAS_SHARED_FILE "libfracas_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(FRACAS_IMPORT_FILE "")
if(WIN32)
    set(FRACAS_SHARED_FILE fracas_c.dll)
    set(FRACAS_IMPORT_FILE "${CMAKE_STATIC_LIBRARY_PREFIX}fracas_c.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
    set(FRACAS_SYSTEM_LIBRARIES kernel32 ntdll userenv ws2_32 dbghelp)
elseif(APPLE)
    set(FRACAS_SYSTEM_LIBRARIES m)
elseif(ANDROID)
    set(FRACAS_SYSTEM_LIBRARIES dl log unwind m)
else()
    set(FRACAS_SYSTEM_LIBRARIES util rt pthread m dl)
endif()

# Always optimised, whatever the game's own configuration: unoptimised, the kernel is too slow to play with.
set(cargo "${FRACAS_CARGO}" build --release --locked --package fracas-capi --target-dir "${FRACAS_CARGO_TARGET_DIR}")
if(FRACAS_RUST_TARGET)
    string(MAKE_C_IDENTIFIER "${FRACAS_RUST_TARGET}" triple)
    string(TOUPPER "${triple}" triple)
    list(APPEND cargo --target "${FRACAS_RUST_TARGET}")
    if(NOT MSVC AND NOT DEFINED ENV{CARGO_TARGET_${triple}_LINKER})
        list(PREPEND cargo "${CMAKE_COMMAND}" -E env "CARGO_TARGET_${triple}_LINKER=${CMAKE_C_COMPILER}")
    endif()
endif()

set(FRACAS_LIBRARY_DIR "${CMAKE_CURRENT_BINARY_DIR}/lib")
set(built "${FRACAS_CARGO_TARGET_DIR}/${FRACAS_RUST_TARGET}/release")
set(files ${FRACAS_SHARED_FILE} ${FRACAS_IMPORT_FILE} ${FRACAS_STATIC_FILE})
list(TRANSFORM files PREPEND "${FRACAS_LIBRARY_DIR}/" OUTPUT_VARIABLE libraries)
file(MAKE_DIRECTORY "${FRACAS_LIBRARY_DIR}")

set(sealing)
set(archive)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    # A Rust archive also exports the whole standard library, which could clash with another's or stand in for the
    # host's maths functions. So link it into one object, and hide all but the API. Stripping also drops references
    # that nothing uses, some to functions that an older C library lacks.
    set(sealed "${CMAKE_CURRENT_BINARY_DIR}/fracas_c.o")
    set(archive "${CMAKE_CURRENT_BINARY_DIR}/${FRACAS_STATIC_FILE}")
    file(STRINGS "${CMAKE_CURRENT_SOURCE_DIR}/include/fracas.h" api REGEX "^[A-Za-z].*[ *]fracas_[a-z_]+\\(")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/fracas.h)
    list(TRANSFORM api REPLACE "^[^(]*[ *](fracas_[a-z_]+)\\(.*" "--undefined=\\1")
    list(FILTER api INCLUDE REGEX "^--undefined")
    list(REMOVE_ITEM files ${FRACAS_STATIC_FILE})
    set(sealing
        COMMAND "${CMAKE_LINKER}" --relocatable --gc-sections --force-group-allocation ${api}
            "${built}/${FRACAS_STATIC_FILE}" -o "${sealed}"
        COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=fracas_* --strip-unneeded
            --remove-section=.llvmbc --remove-section=.llvmcmd "${sealed}"
        COMMAND "${CMAKE_AR}" rcsD "${archive}" "${sealed}")
endif()
list(TRANSFORM files PREPEND "${built}/")

# Cargo knows what is out of date, so it always runs. Copying only what differs spares the host a new link.
add_custom_target(fracas_build ALL
    COMMAND ${cargo}
    ${sealing}
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${files} ${archive} "${FRACAS_LIBRARY_DIR}"
    BYPRODUCTS ${libraries}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Building Fracas with cargo"
    USES_TERMINAL VERBATIM)
