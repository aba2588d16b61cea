add_executable(test_fuzz_seeds test_seeds.c targets.c)
target_link_libraries(test_fuzz_seeds PRIVATE test_support)
add_test(NAME fuzz_seeds COMMAND test_fuzz_seeds)
