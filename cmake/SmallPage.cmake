# The page is built for size, since the first picture waits for the viewer. docs/performance.md has the budget.

# Except where its time goes.
target_compile_options(stridescope_tensor PRIVATE -O2)
target_compile_options(stridescope_sequence PRIVATE -O2)

# Only the evaluator asks an object for its type.
foreach(layer trace flow text scene recording player ui export window)
  target_compile_options(stridescope_${layer} PRIVATE -fno-rtti)
endforeach()

# These catch nothing, which a test holds. The code that would clean up behind an exception is an eighth of them.
foreach(target stridescope_scene imgui)
  target_compile_options(${target} PRIVATE -fignore-exceptions)
endforeach()

# Recovering from a missing End would bring in tables, tab bars and menus, of which the interface has none.
set_source_files_properties(${imgui_SOURCE_DIR}/imgui.cpp PROPERTIES COMPILE_DEFINITIONS
                            "EndTable=EndGroup;EndTabBar=EndGroup;EndMenuBar=EndGroup")

# Not the engine: this also chooses a C library whose `log` and `pow` round differently from Python's.
target_link_options(stridescope-web PRIVATE -Oz)
