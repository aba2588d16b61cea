find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
foreach(name command soundness)
  add_test(NAME acsl_${name}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(acsl_${name} PROPERTIES ENVIRONMENT SUREFOOT=$<TARGET_FILE:surefoot>)
endforeach()
