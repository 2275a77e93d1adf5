# Builds NAME.so in FOLDER: a module that exports nothing but the codec interface.
function(packscope_add_module name source folder)
  add_library(codec_${name} MODULE ${source})
  target_include_directories(codec_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(codec_${name} PRIVATE PACKSCOPE_CODEC_NAME="${name}")
  target_link_libraries(codec_${name} PRIVATE packscope_codec_interface)
  set_target_properties(codec_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${folder}
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# An adapter says what it needs in a comment, which ./run reads too:
#   // Needs: PACKAGE libzstd-dev HEADER zstd.h LINK zstd
function(packscope_add_adapter source)
  cmake_path(GET source STEM name)
  file(STRINGS ${source} needs REGEX "^// Needs: ")
  list(TRANSFORM needs REPLACE "^// Needs: " "")
  list(JOIN needs " " needs)
  separate_arguments(needs UNIX_COMMAND "${needs}")
  cmake_parse_arguments(needs "" "PACKAGE;HEADER" "LINK" ${needs})

  packscope_add_module(${name} ${source} ${PROJECT_BINARY_DIR}/${PACKSCOPE_LIB_DIR}/codecs)
  add_dependencies(packscope_codecs codec_${name})
  if(needs_HEADER)
    find_path(${name}_INCLUDE_DIR ${needs_HEADER} REQUIRED)
    target_include_directories(codec_${name} SYSTEM PRIVATE ${${name}_INCLUDE_DIR})
  endif()
  foreach(library IN LISTS needs_LINK)
    find_library(${library}_LIBRARY ${library} REQUIRED)
    target_link_libraries(codec_${name} PRIVATE ${${library}_LIBRARY})
  endforeach()

  # For libraries that do not tell their version at run time.
  set(version "unknown")
  if(needs_PACKAGE)
    execute_process(COMMAND dpkg-query --show "--showformat=\${source:Upstream-Version}" ${needs_PACKAGE}
                    OUTPUT_VARIABLE packaged ERROR_QUIET)
    if(packaged)
      set(version ${packaged})
    endif()
  endif()
  target_compile_definitions(codec_${name} PRIVATE PACKSCOPE_PACKAGE_VERSION="${version}")
endfunction()
