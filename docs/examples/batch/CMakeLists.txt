cmake_minimum_required(VERSION 3.25)
project(Batch LANGUAGES CXX)

if(STRIDESCOPE_URL)
  include(FetchContent)
  FetchContent_Declare(Stridescope GIT_REPOSITORY ${STRIDESCOPE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Stridescope)
else()
  find_package(Stridescope 0.1 REQUIRED)
endif()

add_executable(batch batch.cpp)
target_link_libraries(batch PRIVATE Stridescope::Stridescope)
