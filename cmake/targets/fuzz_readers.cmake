option(GRAMLEARN_FUZZ "Build the libFuzzer target; see scripts/fuzz.sh" OFF)
if(NOT GRAMLEARN_FUZZ)
  return()
endif()

add_executable(fuzz_readers tests/fuzz/main.cpp)
target_include_directories(fuzz_readers PRIVATE src tests)
target_link_libraries(fuzz_readers PRIVATE gramlearn::gramlearn)
target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
