// Dear ImGui's renderer saves the context's state before each frame. A browser answers some of those questions only
// after it has drawn all earlier frames. Nothing else uses this context, so the state is known: it is the initial one.

#include <webgl/webgl1.h>

#include <algorithm>

// NOLINTNEXTLINE(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): it is OpenGL's.
extern "C" void glGetIntegerv(GLenum name, GLint* values) {
  switch (name) {
    case GL_BLEND_SRC_RGB:
    case GL_BLEND_SRC_ALPHA:
      *values = GL_ONE;
      break;
    case GL_BLEND_DST_RGB:
    case GL_BLEND_DST_ALPHA:
      *values = GL_ZERO;
      break;
    case GL_BLEND_EQUATION_RGB:
    case GL_BLEND_EQUATION_ALPHA:
      *values = GL_FUNC_ADD;
      break;
    case GL_VIEWPORT:
    case GL_SCISSOR_BOX:
      std::fill_n(values, 4, 0);  // Each frame sets its own.
      break;
    default:
      emscripten_glGetIntegerv(name, values);
  }
}
