cmake_minimum_required(VERSION 3.25)
project(Pairs LANGUAGES CXX)

find_package(Stridescope 0.1 REQUIRED)
add_executable(pairs pairs.cpp)
target_link_libraries(pairs PRIVATE Stridescope::Stridescope)
