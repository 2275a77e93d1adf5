# Debian's packages are for its own interpreter, which need not be the first on the PATH.
function(packscope_has_numcodecs result python)
  execute_process(COMMAND ${python} -c "import numcodecs, zarr" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(python python3 VALIDATOR packscope_has_numcodecs NO_CACHE)
if(NOT python)
  message(WARNING "The Python package's tests are left out: no python3 has numcodecs and zarr.")
  return()
endif()

# Debian 12 has no Zarr 3 and no HDF5 2. .ci/run takes them from conda-forge.
find_program(newer_python python3 PATHS ENV PACKSCOPE_NEWER_PYTHON PATH_SUFFIXES bin NO_DEFAULT_PATH NO_CACHE)

function(packscope_add_python_test name python source)
  add_test(NAME python_${name} COMMAND ${python} -B ${source})
  set_tests_properties(python_${name} PROPERTIES ENVIRONMENT NEWER_PYTHON=$<$<BOOL:${newer_python}>:${newer_python}>
    ENVIRONMENT_MODIFICATION
    "${sanitized_python}PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin;PYTHONPATH=set:${PROJECT_SOURCE_DIR}/python;CMAKE_COMMAND=set:${CMAKE_COMMAND}")
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *_test.py)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  packscope_add_python_test(${name} ${python} ${source})
  if(newer_python AND name MATCHES "^(apply_tensor|apply_zarr|hdf5_filter|plans|zarr_codec)_test")
    packscope_add_python_test(${name}_with_zarr_3 ${newer_python} ${source})
  endif()
endforeach()
