if(NOT COQC)
  return()
endif()

# It finds the Coq library as the program does, beside itself.
add_executable(test_coq_evidence test_evidence.c)
set_target_properties(test_coq_evidence PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(test_coq_evidence PRIVATE test_support)
add_dependencies(test_coq_evidence coq_library)
add_test(NAME coq_evidence COMMAND test_coq_evidence)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
foreach(name recheck library)
  add_test(NAME coq_${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(coq_${name} PROPERTIES ENVIRONMENT SUREFOOT=$<TARGET_FILE:surefoot>)
endforeach()
