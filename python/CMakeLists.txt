set(PACKSCOPE_PYTHON_DIR lib/python3/dist-packages CACHE STRING "Where the Python package is installed, from the prefix")
install(DIRECTORY packscope DESTINATION ${PACKSCOPE_PYTHON_DIR} PATTERN __pycache__ EXCLUDE)

# By this numcodecs and Zarr find their codecs in a program that never imports the package.
set(record ${CMAKE_CURRENT_BINARY_DIR}/packscope-${PROJECT_VERSION}.dist-info)
file(CONFIGURE OUTPUT ${record}/METADATA CONTENT "Metadata-Version: 2.1\nName: packscope\nVersion: ${PROJECT_VERSION}\n")
file(CONFIGURE OUTPUT ${record}/entry_points.txt CONTENT "[numcodecs.codecs]\npackscope_tensor = packscope.tensor:Tensor\n
[zarr.codecs]\npackscope.tensor = packscope.zarr_codec:TensorCodec\n")
install(DIRECTORY ${record} DESTINATION ${PACKSCOPE_PYTHON_DIR})
