add_executable(interpret_c interpret_c.c)
target_link_libraries(interpret_c PRIVATE test_support)
add_executable(prove_c prove_c.c)
target_link_libraries(prove_c PRIVATE engine)
