# For FetchContent and add_subdirectory: the target that find_package gives, and none of this project's flags.
add_library(stridescope_library INTERFACE)
add_library(Stridescope::Stridescope ALIAS stridescope_library)
target_compile_features(stridescope_library INTERFACE cxx_std_20)
target_include_directories(stridescope_library SYSTEM INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(stridescope_library INTERFACE $<LINK_ONLY:stridescope_archive> $<LINK_ONLY:stridescope_sequence>)
