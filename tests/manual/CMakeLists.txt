find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME manual COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_manual.py)
set_tests_properties(manual PROPERTIES ENVIRONMENT SUREFOOT=$<TARGET_FILE:surefoot>)
