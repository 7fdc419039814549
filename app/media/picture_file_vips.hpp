#pragma once

// What the files that use libvips share. Nothing outside app/media includes it.

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vips/vips8>

#include "core/array.hpp"
#include "core/stop.hpp"

namespace clscope::vips_file {

/// Runs `work` with libvips started and to itself. A failure becomes a UsageError of one line, that `path`
/// cannot be read, or written; or Interrupted, if the process is stopping.
void reading(const std::filesystem::path& path, const std::function<void()>& work);
void writing(const std::filesystem::path& path, const std::function<void()>& work);

struct Opened {
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{nullptr, std::fclose};
  vips::VImage image;  ///< Not decoded yet, and readable once, from the top down. Pages are stacked.
  int pages_in_file = 1;
  int pages = 1;  ///< Those in `image`.
};

/// Reads the header. It takes all pages if asked to and they are alike, else the first.
Opened open(const std::filesystem::path& path, bool all_pages);

/// Rescales samples whose white is not where libvips assumes, to 16 bits.
vips::VImage with_usual_range(const vips::VImage& image);
bool has_usable_profile(const vips::VImage& image);
/// Through the profile, if there is one, to 8 or 16 bits. Alpha stays.
vips::VImage to_srgb(const vips::VImage& image, Scalar scalar);
vips::VImage upright(const vips::VImage& image);

/// Makes the work on `image` report to `progress`, and end early if the process is stopping.
void watch(const vips::VImage& image, Progress& progress);
/// An image that reads or fills the array's own memory.
vips::VImage view_of(const Array& picture);

}  // namespace clscope::vips_file
