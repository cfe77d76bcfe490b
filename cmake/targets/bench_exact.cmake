if(NOT GRAMLEARN_BENCHMARKS)
  return()
endif()

add_executable(bench_exact bench/exact/learners.cpp)
target_include_directories(bench_exact PRIVATE src tests)
target_compile_definitions(bench_exact PRIVATE GRAMLEARN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(bench_exact PRIVATE gramlearn::gramlearn fmt::fmt)

add_executable(bench_compare bench/exact/compare.cpp)
target_link_libraries(bench_compare PRIVATE gramlearn::gramlearn fmt::fmt)
