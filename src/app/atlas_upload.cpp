#include "app/atlas_upload.hpp"

#include <imgui_impl_opengl3.h>

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#include <imgui_impl_opengl3_loader.h>
#endif

namespace stridescope {

// Glyphs are padded only on the right and below, so a clamped texture would thicken those on its other two edges.
// Wrapping round gives them the far side's padding.
void upload_new_atlas() {
  constexpr GLint repeat = 0x2901;  // GL_REPEAT, which the loader leaves out.
  ImTextureData* atlas = ImGui::GetIO().Fonts->TexData;
  if (atlas->Status != ImTextureStatus_WantCreate) return;
  ImGui_ImplOpenGL3_UpdateTexture(atlas);
  glBindTexture(GL_TEXTURE_2D, static_cast<GLuint>(atlas->GetTexID()));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, repeat);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, repeat);
}

}  // namespace stridescope
