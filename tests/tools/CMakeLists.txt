add_executable(interpret_c interpret_c.c)
target_link_libraries(interpret_c PRIVATE engine)
