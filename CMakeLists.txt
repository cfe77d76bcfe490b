cmake_minimum_required(VERSION 4.4)
project(gramlearn VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Learns context-free grammars by asking questions")

option(GRAMLEARN_TESTS "Build the tests" OFF)
option(GRAMLEARN_THREAD_SANITIZER "Build the threaded tests with ThreadSanitizer" OFF)
option(GRAMLEARN_BENCHMARKS "Build the benchmarks" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # there are none, and scanning would rule out unity builds
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# Debian's Abseil is older than the standard library: it includes <ciso646>, and not <cstdint>.
add_compile_options(-Wno-cpp "SHELL:-include cstdint")
add_compile_options($<$<CONFIG:Release>:-O2>)  # -O3 takes a third longer to compile
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "gramlearn needs GCC 16, and ${CMAKE_CXX_COMPILER} is "
                        "${CMAKE_CXX_COMPILER_VERSION}. Name another with -DCMAKE_CXX_COMPILER")
  endif()
  # GCC takes the sources inside a unity file for headers, where anonymous namespaces would be a
  # mistake.
  add_compile_options($<$<BOOL:${CMAKE_UNITY_BUILD}>:-Wno-subobject-linkage>)
endif()

include(cmake/sources.cmake)
include(cmake/library.cmake)

# Each file in cmake/targets adds one program or module on top of the library.
file(GLOB target_files CONFIGURE_DEPENDS cmake/targets/*.cmake)
foreach(target_file IN LISTS target_files)
  include(${target_file})
endforeach()

include(cmake/install.cmake)
