# The library that `recheck` loads. It is compiled if Coq is there; nothing else needs it.
include(GNUInstallDirs)
set(coq_folder ${CMAKE_INSTALL_DATADIR}/surefoot/coq)
set(coq_output ${PROJECT_BINARY_DIR}/coq)
cmake_path(ABSOLUTE_PATH coq_folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE coq_installed)
cmake_path(RELATIVE_PATH coq_installed BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR})
set_property(SOURCE src/certify/coq.c APPEND PROPERTY COMPILE_DEFINITIONS
             INSTALLED_COQ_LIBRARY="${coq_installed}")

find_program(COQC coqc)
if(NOT COQC)
  message(STATUS "Coq was not found, so 'surefoot recheck' will have no library")
  add_custom_target(coq_library)
  return()
endif()

file(GLOB coq_sources CONFIGURE_DEPENDS coq/*.v)
file(MAKE_DIRECTORY ${coq_output})
foreach(source ${coq_sources})
  cmake_path(GET source STEM name)
  # A file names those that it needs on lines "From Surefoot Require Import A B."
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${source} needed REGEX "^From Surefoot Require ")
  list(TRANSFORM needed REPLACE "^From Surefoot Require (Import |Export )?(.*)\\.$" "\\2")
  string(REPLACE " " ";" needed "${needed}")
  list(TRANSFORM needed REPLACE "(.+)" "${coq_output}/\\1.vo")
  add_custom_command(
    OUTPUT ${coq_output}/${name}.vo
    COMMAND ${CMAKE_COMMAND} -E copy ${source} ${name}.v
    COMMAND ${COQC} -q -noglob -Q . Surefoot ${name}.v
    DEPENDS ${source} ${needed}
    WORKING_DIRECTORY ${coq_output}
    COMMENT "Checking coq/${name}.v"
    VERBATIM)
  list(APPEND coq_objects ${coq_output}/${name}.vo)
endforeach()
add_custom_target(coq_library ALL DEPENDS ${coq_objects})
install(FILES ${coq_sources} ${coq_objects} DESTINATION ${coq_folder})
