# A module is a codec's shared object, which a worker loads, or a reader's or writer's program. One that cannot be built
# costs only itself: it leaves NAME.missing, with the reason, in the place of NAME.so or NAME.

# Says at each build what was left out.
add_custom_target(packscope_modules VERBATIM
  COMMAND ${PROJECT_SOURCE_DIR}/cmake/list-left-out ${PROJECT_BINARY_DIR})

function(packscope_leave_out module reason)
  file(REMOVE ${module}.so ${module})
  file(WRITE ${module}.missing "${reason}")
endfunction()

# A library that is too old or too new shows only when its module is compiled or linked. Where
# warnings are errors, so is that.
function(packscope_optional target module)
  if(CMAKE_COMPILE_WARNING_AS_ERROR)
    return()
  endif()
  set(launcher ${PROJECT_SOURCE_DIR}/cmake/try-step ${module})
  set_target_properties(${target} PROPERTIES
    C_COMPILER_LAUNCHER "${launcher}" CXX_COMPILER_LAUNCHER "${launcher}" CXX_LINKER_LAUNCHER "${launcher}")
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)  # Its sanitizers leave their symbols to the program.
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
endfunction()

# Builds NAME.so in FOLDER, which exports nothing but the codec interface.
function(packscope_add_module name source folder)
  add_library(codec_${name} MODULE ${source})
  target_include_directories(codec_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(codec_${name} PRIVATE PACKSCOPE_CODEC_NAME="${name}")
  target_link_libraries(codec_${name} PRIVATE packscope_codec_interface ${CMAKE_DL_LIBS})
  set_target_properties(codec_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${folder}
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# A reader is a program because, unlike a shared object, that can have conda-forge's newer C++ library.
function(packscope_add_reader target source module)
  cmake_path(REMOVE_EXTENSION source OUTPUT_VARIABLE own_folder)
  file(GLOB own_sources CONFIGURE_DEPENDS ${own_folder}/*.cpp)
  add_executable(${target} ${source} ${own_sources})
  target_link_libraries(${target} PRIVATE packscope_reader_main)
  target_link_options(${target} PRIVATE LINKER:--gc-sections,--allow-shlib-undefined)
  target_precompile_headers(${target} REUSE_FROM packscope_reader_main)
  target_compile_options(${target} PRIVATE -fPIC)  # As that header was compiled.
  cmake_path(GET module FILENAME name)
  cmake_path(GET module PARENT_PATH folder)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${folder} UNITY_BUILD ON
    POSITION_INDEPENDENT_CODE OFF)
endfunction()

# Sets `include_folder` and `libraries` for the caller's `needs_` variables, or else `lacking`.
function(packscope_find_needs)
  set(lacking "")
  set(libraries "")
  foreach(name IN LISTS needs_LINK)
    unset(library)
    find_library(library ${name} PATH_SUFFIXES ${needs_SUBFOLDER} NO_CACHE ${ARGN})
    list(APPEND libraries ${library})
    if(NOT library)
      set(lacking lib${name}.so)
    endif()
  endforeach()
  unset(include_folder)
  if(needs_HEADER)
    find_path(include_folder ${needs_HEADER} PATH_SUFFIXES ${needs_SUBFOLDER} NO_CACHE ${ARGN})
    if(NOT include_folder)
      set(lacking ${needs_HEADER})
    endif()
  endif()
  return(PROPAGATE include_folder libraries lacking)
endfunction()

# A part, whose KIND is codec, reader or writer, says what it needs in comments, of which ./run reads the packages:
#   // Needs: PACKAGE libzstd-dev CONDA zstd HEADER zstd.h LINK zstd REQUIRED
# PACKAGE is Debian's and CONDA is conda-forge's. SUBFOLDER is the folder under include/ that has the
# header, SOURCES are files beside the header that have to be compiled, and DEFINE their macros. A
# FILTER is one of HDF5's, which the codec looks for when it is run.
function(packscope_add_part kind source)
  cmake_path(GET source STEM name)
  file(STRINGS ${source} needs REGEX "^// Needs: ")
  list(TRANSFORM needs REPLACE "^// Needs: " "")
  list(JOIN needs " " needs)
  separate_arguments(needs UNIX_COMMAND "${needs}")
  cmake_parse_arguments(needs "REQUIRED;FILTER" "PACKAGE;CONDA;HEADER;SUBFOLDER" "LINK;SOURCES;DEFINE" ${needs})

  set(target ${kind}_${name})
  set(folder ${PROJECT_BINARY_DIR}/${PACKSCOPE_LIB_DIR}/${kind}s)
  set(isolated ${folder}/isolated)
  if(NOT kind STREQUAL "codec")
    set(name ${name}-${kind})
    set(isolated ${folder})
  endif()
  set(other_folder ${isolated})
  packscope_find_needs()
  if(lacking AND PACKSCOPE_CONDA_PREFIX)
    set(is_from_conda ON)
    packscope_find_needs(NO_DEFAULT_PATH HINTS ${PACKSCOPE_CONDA_PREFIX}/include ${PACKSCOPE_CONDA_PREFIX}/lib)
  endif()
  # These bring their own zstd and zlib under the system's names, so they get workers of their own.
  if(is_from_conda OR needs_FILTER)
    set(other_folder ${folder})
    set(folder ${isolated})
  endif()
  file(REMOVE ${other_folder}/${name}.so ${other_folder}/${name}.missing ${folder}/${name}.missing)

  packscope_name_packages(packages "${needs_PACKAGE}" "${needs_CONDA}")
  if(NOT needs_PACKAGE)
    string(APPEND packages ", with which 'PACKSCOPE_PACKAGES=conda ./run' builds")
  endif()
  if(lacking AND needs_REQUIRED)
    message(FATAL_ERROR "Packscope needs ${name}, which comes in ${packages}.")
  elseif(lacking)
    packscope_leave_out(${folder}/${name} "${lacking} was not found at build time; it comes in ${packages}")
    return()
  elseif(PACKSCOPE_CORE_CODECS_ONLY AND kind STREQUAL codec AND (needs_HEADER OR needs_FILTER) AND NOT needs_REQUIRED)
    packscope_leave_out(${folder}/${name} "this build has only the required codecs")
    return()
  endif()

  if(NOT kind STREQUAL "codec")
    packscope_add_reader(${target} ${source} ${folder}/${name})
  else()
    packscope_add_module(${name} ${source} ${folder})
    if(NOT needs_SOURCES)
      target_precompile_headers(${target} REUSE_FROM packscope_adapter_headers)
    endif()
  endif()
  add_dependencies(packscope_modules ${target})
  if(needs_HEADER AND NOT needs_REQUIRED)
    packscope_optional(${target} ${folder}/${name})
  endif()
  target_compile_definitions(${target} PRIVATE ${needs_DEFINE})
  target_link_libraries(${target} PRIVATE ${libraries})
  if(needs_FILTER)
    target_compile_definitions(${target} PRIVATE PACKSCOPE_HDF5_FILTERS="${PACKSCOPE_HDF5_FILTERS}")
    target_link_libraries(${target} PRIVATE packscope_filters PkgConfig::zstd)
  endif()
  if(needs_HEADER)
    packscope_package_version(version ${include_folder} "${needs_PACKAGE}" "${needs_CONDA}")
    target_compile_definitions(${target} PRIVATE PACKSCOPE_PACKAGE_VERSION="${version}")
    target_include_directories(${target} SYSTEM PRIVATE ${include_folder})
  endif()
  foreach(packaged IN LISTS needs_SOURCES)
    target_sources(${target} PRIVATE ${include_folder}/${packaged})
    # The package's code, not ours.
    set_source_files_properties(${include_folder}/${packaged} PROPERTIES COMPILE_OPTIONS -w)
  endforeach()
endfunction()
