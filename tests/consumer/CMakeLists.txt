# Another project, which knows gramlearn only as an installed package.
cmake_minimum_required(VERSION 4.4)
project(consumer CXX)

find_package(gramlearn 0.1 REQUIRED)
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE gramlearn::gramlearn)
