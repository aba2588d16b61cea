find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME extract COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_extract.py)
set_tests_properties(extract PROPERTIES ENVIRONMENT SUREFOOT=$<TARGET_FILE:surefoot>)
