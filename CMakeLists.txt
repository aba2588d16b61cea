cmake_minimum_required(VERSION 3.25)
project(surefoot VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Assertions stay on in every build: a broken invariant must cost an unknown, not a wrong verdict.
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

option(SUREFOOT_WERROR "Treat warnings as errors" OFF)
option(SUREFOOT_SANITIZE "Build with ASan and UBSan" OFF)
add_compile_options(-Wall -Wextra $<$<BOOL:${SUREFOOT_WERROR}>:-Werror>)
if(SUREFOOT_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPS REQUIRED IMPORTED_TARGET glib-2.0 gmp jansson)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
list(FILTER engine_sources EXCLUDE REGEX "/src/cli/")
add_library(engine STATIC ${engine_sources})
target_include_directories(engine PUBLIC src)
target_compile_definitions(engine PUBLIC _GNU_SOURCE SUREFOOT_VERSION="${PROJECT_VERSION}")
target_link_libraries(engine PUBLIC PkgConfig::DEPS m)

include(cmake/Library.cmake)
embed_library_file(predicates.txt library_predicates)
embed_library_file(smallfoot.txt library_smallfoot)
include(cmake/Clang.cmake)

add_executable(surefoot src/cli/main.c src/cli/options.c)
target_link_libraries(surefoot PRIVATE engine)

option(SUREFOOT_TESTS "Build the tests" ON)
if(SUREFOOT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
