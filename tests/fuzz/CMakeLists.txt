find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME fuzz COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py
                           $<TARGET_FILE:surefoot> $<TARGET_FILE:prove_c> --count 4 --size 24)

foreach(name reproducer soundness)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
                       "SUREFOOT=$<TARGET_FILE:surefoot>;PROVER=$<TARGET_FILE:prove_c>")
endforeach()
