find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME csmith COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/compare.py
                             $<TARGET_FILE:interpret_c> --first 3 --count 4)
