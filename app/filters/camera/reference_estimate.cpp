#include <cmath>
#include <numbers>
#include <numeric>

#include "core/progress.hpp"
#include "filters/camera/reference.hpp"

namespace clscope::camera {
namespace {

constexpr std::array kBandEnds{6, 16, 40, 90, 200, 450};
constexpr int kBands = kBandEnds.size();
constexpr std::array kRankEnds{0.0, 0.06, 0.2, 0.5, 1.0};

using Square = std::array<std::array<double, kCellSide>, kCellSide>;
using Features = std::array<double, kFeatures>;
using Summary = std::array<Features, kRanges>;

struct Cell {
  Features features{};
  double weight = 0;
  double detail = 0;
};

/// The cosine transform of each column, as a row.
Square transform_columns(const Square& square) {
  static const Square cosines = [] {
    Square made;
    for (int place = 0; place < kCellSide; ++place) {
      for (int frequency = 0; frequency < kCellSide; ++frequency) {
        made[place][frequency] = std::cos(std::numbers::pi * frequency * (2 * place + 1) / (2 * kCellSide)) /
                                 std::sqrt(frequency == 0 ? kCellSide : kCellSide / 2);
      }
    }
    return made;
  }();
  Square result{};
  for (int column = 0; column < kCellSide; ++column) {
    for (int row = 0; row < kCellSide; ++row) {
      for (int frequency = 0; frequency < kCellSide; ++frequency)
        result[column][frequency] += square[row][column] * cosines[row][frequency];
    }
  }
  return result;
}

double mean_of(const Features& features, int first, int count) {
  return std::accumulate(&features[first], &features[first] + count, 0.0) / count;
}

Cell measured_cell(const Picture& picture, int left, int top) {
  std::array<Square, 3> squares;
  for (int y = 0; y < kCellSide; ++y) {
    for (int x = 0; x < kCellSide; ++x) {
      const Channels channels = channels_at(picture, left + x, top + y);
      for (int k = 0; k < 3; ++k) squares[k][y][x] = channels[k];
    }
  }
  Cell cell;
  for (int k = 0; k < 3; ++k) {
    const Square spectrum = transform_columns(transform_columns(squares[k]));
    std::array<double, kBands> counts{}, energies{}, magnitudes{};
    for (int place = 1; place < kCellSide * kCellSide; ++place) {
      const int u = place % kCellSide;
      const int v = place / kCellSide;
      const auto band = std::ranges::count_if(kBandEnds, [&](int end) { return u * u + v * v > end; });
      counts[band] += 1;
      energies[band] += spectrum[v][u] * spectrum[v][u];
      magnitudes[band] += std::abs(spectrum[v][u]);
    }
    for (int band = 0; band < kBands; ++band) {
      energies[band] /= counts[band];
      cell.features[kBands * k + band] = std::log2(energies[band] + 0.02);
    }
    if (k > 0) continue;
    for (const int band : {2, 3}) {
      cell.features[3 * kBands + band - 2] =
          4 * (cell.features[band] - std::log2(std::pow(magnitudes[band] / counts[band], 2) + 0.02));
    }
    const double brightness = spectrum[0][0] / (kCellSide * 255);
    cell.features.back() = 8 * std::clamp(brightness, 0.0, 1.0);
    cell.weight = 0.001 + std::clamp(25 * std::min(brightness - 0.01, 0.98 - brightness), 0.02, 1.0) *
                              std::min(4 * (energies[0] + energies[1] + energies[2]), 1.0);
  }
  cell.detail = mean_of(cell.features, 0, 5) +
                (mean_of(cell.features, kBands, 3) + mean_of(cell.features, 2 * kBands, 3)) / 8;
  return cell;
}

Summary summary_of(const Picture& picture) {
  const Extent size = picture.format.size();
  const Extent grid{cells_along(size.x), cells_along(size.y)};
  std::vector<Cell> cells(grid.count());
  parallel_for(grid.y, [&](int row) {
    for (int column = 0; column < grid.x; ++column) {
      cells[row * grid.x + column] =
          measured_cell(picture, start_of_cell(column, size.x), start_of_cell(row, size.y));
    }
  });

  double all = 0;
  for (const Cell& cell : cells) all += cell.weight;
  Summary summary{};
  std::array<double, kRanges> shares{};
  for (const Cell& cell : cells) {
    double rank = 0;
    for (const Cell& other : cells)
      rank += other.weight * std::clamp(0.5 + 4 * (cell.detail - other.detail), 0.0, 1.0);
    for (int range = 0; range < kRanges; ++range) {
      const double distance = (rank / all - std::midpoint(kRankEnds[range], kRankEnds[range + 1])) /
                              (kRankEnds[range + 1] - kRankEnds[range]);
      const double share = cell.weight / std::pow(1 + 16 * std::pow(distance, 4), 2);
      shares[range] += share;
      for (int feature = 0; feature < kFeatures; ++feature)
        summary[range][feature] += share * cell.features[feature];
    }
  }
  for (int range = 0; range < kRanges; ++range) {
    for (double& feature : summary[range]) feature /= shares[range];
  }
  return summary;
}

double brightness_level(const Summary& summary) { return mean_of(summary[1], 1, 3); }

Summary shared_summary(std::span<const Picture> frames) {
  const Summary own = summary_of(frames.front());
  Summary mean = own;
  double weights = 1;
  for (const Picture& frame : frames.subspan(1)) {
    const Summary other = summary_of(frame);
    const double weight = std::max(1 - 2 * std::abs(brightness_level(other) - brightness_level(own)), 0.0);
    weights += weight;
    for (int range = 0; range < kRanges; ++range) {
      for (int feature = 0; feature < kFeatures; ++feature)
        mean[range][feature] += (other[range][feature] - mean[range][feature]) * weight / weights;
    }
  }
  return mean;
}

std::vector<double> through_layers(std::vector<double> values) {
  const float* weight = fitted_weights().data();
  for (const int size : {kHidden, kNarrow, int{kConstants}}) {
    values.push_back(1);
    std::vector<double> sums(size);
    for (const double value : values) {
      for (double& sum : sums) sum += value * *weight++;
    }
    if (size != kConstants) {
      for (double& sum : sums) sum = (sum + std::hypot(sum, 0.5)) / 2;
    }
    values = sums;
  }
  return values;
}

}  // namespace

Channels channels_at(const Picture& picture, int x, int y) {
  const Format& format = picture.format;
  Channels samples{};
  for (int plane = 0; plane < format.channels(); ++plane) {
    const Extent each = plane > 0 ? format.subsampling : Extent{};
    const Extent size = format.size(plane);
    samples[plane] = double{format.to_levels} * picture.sample(plane, std::clamp(x / each.x, 0, size.x - 1),
                                                               std::clamp(y / each.y, 0, size.y - 1));
  }
  if (format.storage < Storage::kRgb) return samples;
  const auto [red, green, blue] = samples;
  return {(red + green + blue) / 3, (red - blue) / 2, (red - 2 * green + blue) / 4};
}

Estimate exact_estimate(std::span<const Picture> frames, const Filter& filter) {
  const Format& format = frames.front().format;
  const bool is_yuv = format.storage == Storage::kYuv;
  const Summary summary = shared_summary(frames);
  const double colour = (mean_of(summary[1], kBands, 3) + mean_of(summary[1], 2 * kBands, 3)) / 2;
  const Channels levels{brightness_level(summary), colour, colour};
  std::vector<double> inputs;
  for (const Features& features : summary) {
    for (int feature = 0; feature < kFeatures; ++feature)
      inputs.push_back((features[feature] - (feature < 3 * kBands ? levels[feature / kBands] : 3)) / 3);
  }
  inputs.insert(inputs.end(), {(levels[0] - 4) / 3, (colour - 3) / 4, is_yuv ? 1.0 : 0.0,
                               format.has_halved_colours() ? 1.0 : 0.0});
  const std::vector<double> outputs = through_layers(inputs);

  Channels measured;
  for (int k = 0; k < 3; ++k) measured[k] = std::exp2(outputs[kPixelVariances + k] + levels[k]);
  const double in_samples = measured[0] + (is_yuv ? 0 : measured[1] * 2 / 3 + measured[2] * 8 / 9);
  const double gain = filter.sigma < 0 ? 1 : std::pow(filter.sigma, 2) / in_samples;
  const Channels strengths{filter.luma, filter.chroma, filter.chroma};

  Estimate estimate{.noise = {std::sqrt(measured[0]), std::sqrt(std::midpoint(measured[1], measured[2])),
                              std::sqrt(in_samples)}};
  std::ranges::transform(outputs, estimate.constants.begin(),
                         [](double output) { return std::clamp(output, -30.0, 30.0); });
  const auto to_variance = [&](double& constant, int k) {
    constant = gain * std::exp2(constant + levels[k]);
  };
  for (int level = 0; level < kLevels; ++level) {
    const std::span<double> own = std::span(estimate.constants).subspan(std::size_t{kPerLevel} * level);
    for (int k = 0; k < 3; ++k) {
      for (double& variance : own.subspan(kVariances + 9 * k, 9)) {
        to_variance(variance, k);
        variance *= strengths[k] * strengths[k];
      }
      to_variance(own[kInverseNoise + k], k);
      own[kInverseNoise + k] = 1 / (std::sqrt(own[kInverseNoise + k]) * std::max(strengths[k], 1.0));
    }
    for (int place = kColourSmoothing; place < kBias; ++place) own[place] = std::exp2(own[place]);
    own[kColourSmoothing] *= strengths[1] * strengths[1];
  }
  for (int place = 0; place < 6; ++place) to_variance(estimate.constants[kPixelVariances + place], place % 3);
  for (int place = 0; place < 12; ++place) {
    const int k = place / 4;
    estimate.constants[kTone + place] *=
        std::max(std::sqrt(gain * std::exp2(levels[k])) - 0.5, 0.0) / 8 * std::min(strengths[k], 1.0);
  }
  return estimate;
}

}  // namespace clscope::camera
