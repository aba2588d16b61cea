# Loading libLLVM, with every back end and the libraries that those need, takes longer than
# checking a small file. This module holds just what libclang imports, from LLVM's static
# libraries. It has libLLVM's soname, so once it is open, libclang asks for no other.
execute_process(COMMAND ${CMAKE_NM} --dynamic --undefined-only --just-symbols ${libclang_path}
                OUTPUT_VARIABLE imports COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${libclang_path})
string(REGEX MATCH "@LLVM_([0-9.]+)" _ "${imports}")
set(llvm_version ${CMAKE_MATCH_1})
string(REGEX MATCHALL "[A-Za-z0-9_]+@LLVM_" imports "${imports}")
list(TRANSFORM imports REPLACE "@LLVM_" "")

# libclang registers every back end, but needs one only for Microsoft's `__asm {}`.
set(unused ${imports})
list(FILTER unused INCLUDE REGEX "^LLVMInitialize")
list(TRANSFORM unused REPLACE ".+" "void \\0(void) {}\n")
string(JOIN "" unused ${unused})
string(JOIN " " wanted ${imports})

set(folder ${PROJECT_BINARY_DIR}/small_llvm)
file(CONFIGURE OUTPUT ${folder}/unused.c CONTENT "${unused}")
file(CONFIGURE OUTPUT ${folder}/exports.ld CONTENT
     "EXTERN(${wanted})\nVERSION { LLVM_${llvm_version} { global: ${imports}; local: *; }; }\n")
file(GLOB archives ${SUREFOOT_LLVM_DIR}/lib/libLLVM*.a)

add_library(small_llvm MODULE ${folder}/unused.c)
set_target_properties(small_llvm PROPERTIES OUTPUT_NAME surefoot-llvm NO_SONAME ON
                      LINK_DEPENDS ${folder}/exports.ld)
target_link_options(small_llvm PRIVATE LINKER:-soname,libLLVM.so.${llvm_version}
                    LINKER:--gc-sections,-Bsymbolic,--no-undefined,--as-needed)
target_link_libraries(small_llvm PRIVATE ${folder}/exports.ld
                      -Wl,--start-group ${archives} -Wl,--end-group
                      stdc++ m -l:libz.so.1 -l:libzstd.so.1)
add_dependencies(engine small_llvm)
set(CMAKE_BUILD_RPATH ${PROJECT_BINARY_DIR})
