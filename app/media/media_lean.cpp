// Stands in for libvips and FFmpeg in a build without them, by saying why an input or output is refused.
#include "media/picture_edit.hpp"
#include "media/picture_file.hpp"
#include "media/video/feed.hpp"
#include "media/video_clip.hpp"
#include "platform/error.hpp"

namespace clscope {
namespace {

[[noreturn]] void refuse_without_media(std::string_view verb, const std::string& name) {
  throw UsageError("cannot {} '{}': this build has no media libraries (CLSCOPE_MEDIA is off)", verb, name);
}

}  // namespace

Array load_picture(const std::filesystem::path& path) { refuse_without_media("read", path.string()); }

struct PictureEdit::State {};

PictureEdit::PictureEdit(const std::filesystem::path& in, const std::filesystem::path& /*out*/) {
  refuse_without_media("read", in.string());
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): the constructor throws, so these never run.
PictureEdit::~PictureEdit() = default;
std::vector<std::string> PictureEdit::notes() const { return {}; }
std::vector<PictureLayer> PictureEdit::read(Progress& /*progress*/) { return {}; }
void PictureEdit::write(std::span<const PictureLayer> /*layers*/, std::optional<int> /*quality*/,
                        bool /*was_changed*/, Progress& /*progress*/) {}
// NOLINTEND(readability-convert-member-functions-to-static)

void play_camera(const std::string& input, LiveFeed& /*feed*/) { refuse_without_media("open", input); }

void play_video(const std::filesystem::path& path, LiveFeed& /*feed*/) {
  refuse_without_media("open", path.string());
}

Array read_video_frame(const std::filesystem::path& path, std::int64_t /*number*/) {
  refuse_without_media("open", path.string());
}

void require_clip_encoder(const std::filesystem::path& name, Extent /*size*/) {
  refuse_without_media("record", name.string());
}

void write_clip(const std::filesystem::path& /*file*/, const std::filesystem::path& name, Extent /*size*/,
                int /*frames*/, const std::function<Array(int)>& /*picture*/) {
  refuse_without_media("record", name.string());
}

VideoSteps step_through_video(const std::filesystem::path& /*file*/, std::int64_t /*first*/) { return {}; }

}  // namespace clscope
