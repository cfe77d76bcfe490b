if(NOT GRAMLEARN_BENCHMARKS)
  return()
endif()

add_executable(bench_exact)
gramlearn_add_folder(bench_exact bench/exact)
target_include_directories(bench_exact PRIVATE src tests)
target_compile_definitions(bench_exact PRIVATE GRAMLEARN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(bench_exact PRIVATE gramlearn::gramlearn fmt::fmt)
