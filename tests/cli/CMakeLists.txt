find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME cli COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_check.py)
set_tests_properties(cli PROPERTIES ENVIRONMENT SUREFOOT=$<TARGET_FILE:surefoot>)
add_test(NAME verdicts COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_verdicts.py)
set_tests_properties(verdicts PROPERTIES ENVIRONMENT SUREFOOT=$<TARGET_FILE:surefoot>)
add_test(NAME loop_verdicts
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_loop_verdicts.py)
set_tests_properties(loop_verdicts PROPERTIES ENVIRONMENT SUREFOOT=$<TARGET_FILE:surefoot>)
