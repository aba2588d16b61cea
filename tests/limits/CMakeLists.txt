find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
foreach(name limits interrupts)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "SUREFOOT=$<TARGET_FILE:surefoot>;SANITIZED=$<BOOL:${SUREFOOT_SANITIZE}>")
endforeach()
