find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME infer COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_infer.py)
set_tests_properties(infer PROPERTIES ENVIRONMENT SUREFOOT=$<TARGET_FILE:surefoot>)
