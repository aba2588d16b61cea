# libsurefoot, the man page, and what `cmake --install` and CPack put where.
include(GNUInstallDirs)
set(summary "Verifier that proves C, WhyML and Smallfoot programs, or finds their bugs")

# Paths are relative, so that an installation can be moved. Debian puts the libraries of /usr one
# folder deeper than those of other prefixes; this is settled when the build is configured.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_BINDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE programs_from_library)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE include_from_library)

pkg_check_modules(API_DEPS REQUIRED IMPORTED_TARGET glib-2.0 jansson)
add_library(libsurefoot SHARED api/surefoot.c)
set_target_properties(libsurefoot PROPERTIES OUTPUT_NAME surefoot PUBLIC_HEADER include/surefoot.h
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(libsurefoot PUBLIC include)
target_compile_definitions(libsurefoot PRIVATE _GNU_SOURCE SUREFOOT_VERSION="${PROJECT_VERSION}"
                           PROGRAM_FROM_LIBRARY="${programs_from_library}/surefoot")
target_link_libraries(libsurefoot PRIVATE PkgConfig::API_DEPS)
add_dependencies(libsurefoot surefoot)
configure_file(packaging/surefoot.pc.in surefoot.pc @ONLY)

add_custom_command(
  OUTPUT surefoot.1.gz
  COMMAND ${PROJECT_SOURCE_DIR}/packaging/manual.sh $<TARGET_FILE:surefoot> surefoot.1
  COMMAND gzip -9nf surefoot.1
  DEPENDS surefoot packaging/manual.sh
  VERBATIM)
add_custom_target(manual ALL DEPENDS surefoot.1.gz)

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
           OUTPUT_VARIABLE libraries_from_program)
set_target_properties(surefoot PROPERTIES INSTALL_RPATH $ORIGIN/${libraries_from_program}/surefoot)

install(TARGETS surefoot libsurefoot)
install(TARGETS small_llvm DESTINATION ${CMAKE_INSTALL_LIBDIR}/surefoot)
install(FILES ${PROJECT_BINARY_DIR}/surefoot.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${PROJECT_BINARY_DIR}/surefoot.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/surefoot.bash RENAME surefoot
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES packaging/surefoot.zsh RENAME _surefoot
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES README.md TYPE DOC)
install(FILES LICENSE RENAME copyright TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Surefoot maintainers" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${summary})
set(CPACK_PACKAGE_DESCRIPTION "Surefoot proves the functions of a C program memory safe and terminating,
or shows an input on which they fail. It also checks contracts, extracts WhyML
to OCaml and C, and solves separation-logic problems.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# What dpkg-shlibdeps cannot see: libraries that are opened at run time, and the headers that the
# checked programs include.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang1-19, libclang-common-19-dev, libc6-dev, libz3-4")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "graphviz")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "coq, cvc4, cvc5, eprover, libzarith-ocaml-dev, slurm-client")
include(CPack)
