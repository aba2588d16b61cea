# libclang is opened at run time, and only for C input, so the build needs only its headers and path.
set(SUREFOOT_LLVM_DIR /usr/lib/llvm-19 CACHE PATH "Where LLVM and Clang 19 are installed")
find_library(LIBCLANG_LIBRARY clang PATHS ${SUREFOOT_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)

# The name without a version is only in the package for developers.
file(REAL_PATH ${LIBCLANG_LIBRARY} libclang_path)

target_include_directories(engine SYSTEM PRIVATE ${SUREFOOT_LLVM_DIR}/include)
set_source_files_properties(src/front/c/unit.c PROPERTIES COMPILE_DEFINITIONS
  "LIBCLANG_LIBRARY=\"${libclang_path}\";CLANG_RESOURCES=\"${SUREFOOT_LLVM_DIR}/lib/clang/19\"")

# This file may use only inline code from Clang's headers: it links to neither LLVM nor libstdc++.
# Access control is off for the bits of literals and for record layouts, whose accessors are not.
set_source_files_properties(src/front/c/syntax.cpp PROPERTIES
  COMPILE_DEFINITIONS "NDEBUG;LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING=1"
  COMPILE_OPTIONS "-O2;-fno-exceptions;-fno-rtti;-fno-access-control;-fno-sanitize=all")
set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "")
set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES OFF)

embed_library_file(libc.h library_libc_header)
embed_library_file(libc.c library_libc)
foreach(group ctype ctype_tables descriptor extra number parse print stream system)
  embed_library_file(libc_${group}.c library_libc_${group})
endforeach()
