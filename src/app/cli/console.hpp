#pragma once

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <system_error>

namespace stridescope {

enum ExitStatus : uint8_t { Done = 0, Failed = 1, WrongUsage = 2, Refused = 3 };

// Ends a command. `main` prints the message.
struct CommandError {
  ExitStatus status = Failed;
  std::string message;
};

inline void write(std::FILE* stream, std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0) {
    throw std::system_error(errno, std::generic_category(), "Cannot write the output");
  }
}

}  // namespace stridescope
