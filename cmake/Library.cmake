# Builds library/NAME into the binary as the NUL-terminated array SYMBOL.
function(embed_library_file name symbol)
  set(input ${PROJECT_SOURCE_DIR}/library/${name})
  set(output ${PROJECT_BINARY_DIR}/library/${symbol}.c)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${input})
  file(READ ${input} bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  file(CONFIGURE OUTPUT ${output} CONTENT "const char ${symbol}[] = {${bytes}0};\n")
  target_sources(engine PRIVATE ${output})
endfunction()

# Builds the files under library/NAME into the binary as the array SYMBOL: the path and the text of
# each, and then NULL.
function(embed_library_folder name symbol)
  set(folder ${PROJECT_SOURCE_DIR}/library/${name})
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  foreach(path ${paths})
    string(MAKE_C_IDENTIFIER ${symbol}_${path} text)
    embed_library_file(${name}/${path} ${text})
    string(APPEND declarations "extern const char ${text}[];\n")
    string(APPEND entries "\"${path}\", ${text}, ")
  endforeach()
  set(output ${PROJECT_BINARY_DIR}/library/${symbol}.c)
  file(CONFIGURE OUTPUT ${output}
       CONTENT "${declarations}const char *const ${symbol}[] = {${entries}0};\n")
  target_sources(engine PRIVATE ${output})
endfunction()
