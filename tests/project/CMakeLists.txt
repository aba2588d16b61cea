find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
set(python ${Python3_EXECUTABLE} -B)
foreach(name build link cache report slurm)
  add_test(NAME project_${name} COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(project_${name} PROPERTIES ENVIRONMENT SUREFOOT=$<TARGET_FILE:surefoot>)
endforeach()

add_test(NAME project_cluster COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_slurm.sh ${python}
                                      ${CMAKE_CURRENT_SOURCE_DIR}/on_cluster.py)
set_tests_properties(project_cluster PROPERTIES SKIP_RETURN_CODE 77
                     ENVIRONMENT SUREFOOT=$<TARGET_FILE:surefoot>)
