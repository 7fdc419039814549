#include "media/picture_edit.hpp"
#include "media/picture_file.hpp"

namespace clscope {

struct PictureEdit::State {};

// In this build load_picture throws, and says why; so the other members are never reached.
PictureEdit::PictureEdit(const std::filesystem::path& in, const std::filesystem::path& /*out*/)
    : layout_(load_picture(in).layout()) {}

PictureEdit::~PictureEdit() = default;

// NOLINTBEGIN(readability-convert-member-functions-to-static)
std::vector<Array> PictureEdit::read(Progress& /*progress*/) { return {}; }

void PictureEdit::write(std::span<const Array> /*layers*/, int /*quality*/, Progress& /*progress*/) const {}
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace clscope
