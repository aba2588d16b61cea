# Debian's python3-* packages are for its own interpreter.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(name sarif html competition)
  add_test(NAME ${name} COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT SUREFOOT=$<TARGET_FILE:surefoot>)
endforeach()
