if(PACKSCOPE_CONDA_PREFIX)
  # After the system's own folders, since that is where the adapters found their libraries.
  set(folders ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES} ${PACKSCOPE_CONDA_PREFIX}/lib)
  list(JOIN folders ":" rpath)
  list(JOIN folders " -L" folders)
  set(flags "-idirafter ${PACKSCOPE_CONDA_PREFIX}/include -L${folders} -Wl,-rpath,${rpath},--allow-shlib-undefined")
endif()

function(packscope_add_recipe_test name python file)
  add_test(NAME ${name} COMMAND ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file}_test.py -v ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/python;RECIPE_CFLAGS=${flags};CMAKE=${CMAKE_COMMAND};BUILD=${PROJECT_BINARY_DIR};EXAMPLE_PLUGIN=$<TARGET_FILE:codec_runs>"
    ENVIRONMENT_MODIFICATION "${sanitized_python}PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin")
endfunction()

# Debian's packages are for its own interpreter, which need not be the first on the PATH.
function(packscope_has_zarr result python)
  execute_process(COMMAND ${python} -c "import importlib.util as u, sys; sys.exit(not u.find_spec('zarr'))" RESULT_VARIABLE failed)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(recipe_python python3 VALIDATOR packscope_has_zarr NO_CACHE)
if(recipe_python)
  packscope_add_recipe_test(recipes ${recipe_python} recipes)
  packscope_add_recipe_test(advice_followed ${recipe_python} advice)
else()
  message(WARNING "The recipes' tests are left out: no python3 has zarr.")
endif()

# Debian 12 has no pyarrow, no Zarr 3 and no zstd for HDF5. .ci/run takes them from conda-forge.
find_program(newer_python python3 PATHS ENV PACKSCOPE_NEWER_PYTHON PATH_SUFFIXES bin NO_DEFAULT_PATH NO_CACHE)
if(newer_python)
  packscope_add_recipe_test(recipes_with_conda_forge ${newer_python} recipes H5py Zarr Parquet)
  packscope_add_recipe_test(advice_followed_with_conda_forge ${newer_python} advice)
endif()
