find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME whyml COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_whyml.py)
set_tests_properties(whyml PROPERTIES ENVIRONMENT SUREFOOT=$<TARGET_FILE:surefoot>)
