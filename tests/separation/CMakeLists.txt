find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_executable(judge_both_ways judge_both_ways.c)
target_link_libraries(judge_both_ways PRIVATE engine)
foreach(name contracts generated mutants)
  add_test(NAME heap_${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(heap_${name} PROPERTIES ENVIRONMENT
    "SUREFOOT=$<TARGET_FILE:surefoot>;JUDGE_BOTH_WAYS=$<TARGET_FILE:judge_both_ways>")
endforeach()
