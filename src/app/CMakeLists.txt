set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
file(GLOB desktop_sources CONFIGURE_DEPENDS desktop/*.cpp)
file(GLOB web_sources CONFIGURE_DEPENDS web/*.cpp)
file(GLOB window_sources CONFIGURE_DEPENDS *.cpp)

if(cli_sources AND NOT EMSCRIPTEN)
  add_executable(stridescope)
  stridescope_sources(stridescope ${cli_sources})
  target_link_libraries(stridescope PRIVATE stridescope_export stridescope_engine)
  if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    # Binding the shared C++ library would take a sixth of a short run.
    target_link_options(stridescope PRIVATE -static-libstdc++ -static-libgcc)
  endif()
  target_compile_definitions(stridescope PRIVATE STRIDESCOPE_VERSION="${PROJECT_VERSION}")
endif()

if(NOT STRIDESCOPE_GRAPHICS)
  return()
endif()

# What the two graphical programs share.
add_library(stridescope_window STATIC EXCLUDE_FROM_ALL)
stridescope_sources(stridescope_window ${window_sources})
target_link_libraries(stridescope_window PUBLIC stridescope_ui stridescope_export imgui_backends)

if(desktop_sources AND NOT EMSCRIPTEN)
  add_executable(stridescope-desktop)
  stridescope_sources(stridescope-desktop ${desktop_sources})
  find_package(Threads REQUIRED)
  target_link_libraries(stridescope-desktop PRIVATE stridescope_window stridescope_engine Threads::Threads)
  target_compile_definitions(stridescope-desktop PRIVATE STRIDESCOPE_VERSION="${PROJECT_VERSION}")
endif()

if(web_sources AND EMSCRIPTEN)
  set(program ${PROJECT_BINARY_DIR}/program)
  add_library(stridescope_messages STATIC web/worker/messages.cpp)
  target_link_libraries(stridescope_messages PUBLIC stridescope_player)
  target_link_options(stridescope_messages INTERFACE
    -sMODULARIZE -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH)

  # The viewer, which runs no program.
  add_executable(stridescope-web)
  stridescope_sources(stridescope-web ${web_sources})
  target_link_libraries(stridescope-web PRIVATE stridescope_window stridescope_messages)
  set_target_properties(stridescope-web PROPERTIES OUTPUT_NAME stridescope RUNTIME_OUTPUT_DIRECTORY ${program})
  target_link_options(stridescope-web PRIVATE
    -sEXPORT_ES6 -sENVIRONMENT=web -sSTACK_SIZE=1MB -sINITIAL_MEMORY=12MB
    -sGL_SUPPORT_AUTOMATIC_ENABLE_EXTENSIONS=0  # None is used, and asking for each delays the first picture.
    -sEXPORTED_FUNCTIONS=_main,_malloc,_free
    -sEXPORTED_RUNTIME_METHODS=UTF8ToString,stringToNewUTF8,HEAPU8)

  # The engine, for a worker that is made from a blob. Only a classic script can be that on a page from the disk.
  add_executable(stridescope-engine web/worker/main.cpp)
  target_link_libraries(stridescope-engine PRIVATE stridescope_engine stridescope_messages)
  set_target_properties(stridescope-engine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${program})
  target_link_options(stridescope-engine PRIVATE
    --no-entry -sENVIRONMENT=worker -sSTACK_SIZE=8MB -sINITIAL_MEMORY=16MB
    -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=HEAPU8)
  include(${PROJECT_SOURCE_DIR}/cmake/Site.cmake)

  if(CMAKE_BUILD_TYPE STREQUAL MinSizeRel)
    execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/em-config BINARYEN_ROOT OUTPUT_VARIABLE binaryen
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    foreach(target stridescope-web stridescope-engine)
      add_custom_command(TARGET ${target} POST_BUILD VERBATIM COMMAND ${NODE} ${web}/tools/order-functions.js
                         ${binaryen}/bin/wasm-opt ${program}/$<TARGET_FILE_BASE_NAME:${target}>.wasm)
    endforeach()
  endif()
endif()
