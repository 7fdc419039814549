#include "platform/flush.hpp"

#include <unistd.h>

#include "platform/files.hpp"

namespace clscope {

void flush_folder(const std::filesystem::path& folder) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
    fsync(Descriptor(entry.path()).number());
  fsync(Descriptor(folder).number());
}

}  // namespace clscope
