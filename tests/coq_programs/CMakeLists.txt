if(NOT COQC)
  return()
endif()

# It finds the Coq library as the program does, beside itself.
add_executable(test_coq_systems test_systems.c)
set_target_properties(test_coq_systems PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(test_coq_systems PRIVATE test_support)
add_dependencies(test_coq_systems coq_library)
add_test(NAME coq_systems COMMAND test_coq_systems)

add_test(NAME coq_program_meanings
  COMMAND ${COQC} -q -noglob -Q ${PROJECT_BINARY_DIR}/coq Surefoot
          -o ${CMAKE_CURRENT_BINARY_DIR}/Meanings.vo ${CMAKE_CURRENT_SOURCE_DIR}/Meanings.v)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
foreach(name certificates translation)
  add_test(NAME coq_program_${name}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(coq_program_${name} PROPERTIES ENVIRONMENT SUREFOOT=$<TARGET_FILE:surefoot>)
endforeach()
