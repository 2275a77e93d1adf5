set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)

add_executable(engine_benchmark engine_benchmark.cpp)
target_link_libraries(engine_benchmark PRIVATE test_support ${zstd_LIBRARY} ${lz4_LIBRARY} ${z_LIBRARY} ${snappy_LIBRARY})

add_executable(recommend_benchmark recommend_benchmark.cpp)
target_link_libraries(recommend_benchmark PRIVATE test_support)

add_executable(tensor_benchmark tensor_benchmark.cpp)
target_link_libraries(tensor_benchmark PRIVATE test_support packscope_tensor)
if(blosc_LIBRARY)
  target_link_libraries(tensor_benchmark PRIVATE ${blosc_LIBRARY})
endif()

if(PACKSCOPE_WINDOW)
  foreach(name window_benchmark big_data_benchmark)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE window_driver)
  endforeach()
endif()
