find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME metamorphic COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/metamorphic.py
                                  $<TARGET_FILE:surefoot>)
add_test(NAME metamorphic_rewrites
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_rewrites.py)
