add_executable(test_api test_api.c)
target_link_libraries(test_api PRIVATE libsurefoot PkgConfig::CMOCKA)
add_test(NAME api COMMAND test_api)

# A client would need the sanitizers' libraries too.
if(NOT SUREFOOT_SANITIZE)
  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
  add_test(NAME install COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_install.py)
  set_tests_properties(install PROPERTIES ENVIRONMENT SUREFOOT=$<TARGET_FILE:surefoot>)
  # It builds everything again, so it runs only under `ctest -C Slow`.
  add_test(NAME install_from_clone COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/from_clone.sh CONFIGURATIONS Slow)
endif()
