#include "graphics/element_reader.hpp"

#include <gtest/gtest.h>

#include <list>
#include <random>

#include "tests/support/view_run.hpp"

namespace clscope {
namespace {

TEST(ElementReader, ReadsWhatEveryKindOfArrayHolds) {
  test::require_gl();
  std::mt19937 random(1);
  std::list<Storage> storages;
  std::vector<ElementReader::Request> requests;
  std::vector<glm::dvec4> expected;
  for (const auto& [layout, use] : {std::pair{Layout{{7, 5}}, Use::kBuffer},
                                    {picture_layout({7, 5}), Use::kTexture2d},
                                    {Layout{{7, 5, 3}}, Use::kTexture3d},
                                    {Layout{{7, 5, 3}, 1, Scalar::kF16}, Use::kTexture3d}}) {
    Array array(layout);
    std::vector<float> numbers(layout.numbers());
    for (float& number : numbers) number = static_cast<float>(random() % 3000) / 10 - 20;
    array.write({}, numbers);
    storages.emplace_back(array, use);
    for (int trial = 0; trial < 10; ++trial) {
      const Index index = index_at(random() % layout.size.count(), layout.size);
      requests.push_back({&storages.back(), index});
      array.read(index, std::span(&expected.emplace_back(0).x, layout.channels));
    }
  }

  ElementReader reader;
  EXPECT_FALSE(reader.poll());
  reader.start(requests);
  glFinish();
  const std::vector<glm::vec4> elements = reader.poll().value();
  EXPECT_FALSE(reader.is_reading());
  require_no_gl_error("reading elements");
  for (std::size_t place = 0; place < requests.size(); ++place) {
    const Layout& layout = requests[place].array->layout();
    for (int channel = 0; channel < layout.channels; ++channel) {
      EXPECT_FLOAT_EQ(elements[place][channel],
                      static_cast<float>(expected[place][channel] / white_of(layout.scalar)))
          << place;
    }
  }
}

}  // namespace
}  // namespace clscope
