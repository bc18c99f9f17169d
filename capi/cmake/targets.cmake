# Declares the two targets, for a build tree and for an installed package alike. `scope` is GLOBAL or empty.
function(fracas_import library_dir dll_dir include_dir scope)
    add_library(fracas::fracas STATIC IMPORTED ${scope})
    set_target_properties(fracas::fracas PROPERTIES
        IMPORTED_LOCATION "${library_dir}/${FRACAS_STATIC_FILE}"
        INTERFACE_INCLUDE_DIRECTORIES "${include_dir}"
        INTERFACE_LINK_LIBRARIES "${FRACAS_SYSTEM_LIBRARIES}")

    add_library(fracas::shared SHARED IMPORTED ${scope})
    set_target_properties(fracas::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${include_dir}")
    if(WIN32)
        set_target_properties(fracas::shared PROPERTIES
            IMPORTED_LOCATION "${dll_dir}/${FRACAS_SHARED_FILE}"
            IMPORTED_IMPLIB "${library_dir}/${FRACAS_IMPORT_FILE}")
    else()
        set(soname "${FRACAS_SHARED_FILE}")
        if(APPLE)
            string(PREPEND soname "@rpath/")
        endif()
        set_target_properties(fracas::shared PROPERTIES
            IMPORTED_LOCATION "${library_dir}/${FRACAS_SHARED_FILE}"
            IMPORTED_SONAME "${soname}")
    endif()
endfunction()
