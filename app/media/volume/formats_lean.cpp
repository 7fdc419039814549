#include "core/error.hpp"
#include "media/volume/formats.hpp"
#include "media/volume/streams.hpp"

namespace clscope::volume_file {
namespace {

[[noreturn]] void refuse_as_lean() {
  throw UsageError("this build has no media libraries (CLSCOPE_MEDIA is off), so it takes raw volumes only");
}

}  // namespace

Contents describe_nifti(const std::filesystem::path& /*path*/, bool /*is_gzip*/) { refuse_as_lean(); }
Contents describe_nrrd(const std::filesystem::path& /*path*/) { refuse_as_lean(); }
std::string nifti_header(const VolumeHeader& /*header*/) { refuse_as_lean(); }
std::string nrrd_header(const VolumeHeader& /*header*/, bool /*is_gzip*/, const std::string& /*data_file*/) {
  refuse_as_lean();
}

std::unique_ptr<Source> from_gzip(std::unique_ptr<Source> /*packed*/) { refuse_as_lean(); }
std::unique_ptr<Source> from_bzip2(std::unique_ptr<Source> /*packed*/) { refuse_as_lean(); }
std::unique_ptr<Sink> to_gzip(std::ostream& /*file*/) { refuse_as_lean(); }

}  // namespace clscope::volume_file
