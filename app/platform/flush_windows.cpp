#include "platform/flush.hpp"

#include "platform/win32.hpp"

namespace clscope {

void flush_folder(const std::filesystem::path& folder) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
    FlushFileBuffers(open_existing(entry.path(), GENERIC_WRITE).get());
  FlushFileBuffers(open_existing(folder, GENERIC_WRITE).get());
}

}  // namespace clscope
