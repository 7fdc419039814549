#include "graphics/heat/heat_view.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <glm/glm.hpp>
#include <list>
#include <random>

#include "core/error_map.hpp"
#include "core/heat_guide.hpp"
#include "core/text.hpp"
#include "graphics/framebuffer.hpp"
#include "graphics/heat/heat_look.hpp"
#include "graphics/view.hpp"
#include "platform/files.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/view_run.hpp"

namespace clscope::heat_view {
namespace {

constexpr Extent kHeatCanvas{160, 120};

/// Signed values with magnitudes from `least` to `most`, and a guide that each misses by a little.
struct Field {
  Field(Extent size, double least, double most, unsigned seed = 1) : values({size}), guide({}) {
    std::mt19937 random(seed);
    std::uniform_real_distribution unit;
    std::vector<double> exact;
    for (float& value : values.as<float>()) {
      value = static_cast<float>(least * std::pow(most / least, unit(random)) * (random() % 2 == 0 ? 1 : -1));
      exact.push_back(value * (1 + std::pow(1e-10, 0.4 + 0.6 * unit(random))));
    }
    guide = size.y == 1 ? heat_guide(least, most) : heat_guide(least, most, size, [&](Index at) {
      const double value = exact[values.layout().offset(at)];
      return ExactValue{value, std::abs(value)};
    });
  }

  [[nodiscard]] test::ViewRun draw(std::string_view look, Extent canvas = kHeatCanvas,
                                   const Sources& sources = {}) const {
    return {ViewKind::kHeat, Use::kBuffer, {&guide, &values}, look, canvas, sources};
  }

  Array values;
  Array guide;
};

/// A field in OpenGL's hands, with a framebuffer bound.
struct Uploaded {
  explicit Uploaded(const Field& field)
      : guide(field.guide, Use::kBuffer), values(field.values, Use::kBuffer) {
    framebuffer.bind();
  }

  Storage guide;
  Storage values;
  std::array<const Storage*, 2> data{&guide, &values};
  Settings look{type().parameters};
  Framebuffer framebuffer{kHeatCanvas};
};

/// A field with two inputs beside it.
struct WithInputs {
  WithInputs(Extent size, bool is_product)
      : field(size, 1, 2),
        operands{std::move(Field(size, 1, 2, 2).values), std::move(Field(size, 1, 2, 3).values)},
        a(heat_input(operands[0], {.low = -2, .high = 2, .label = "A", .is_factor = is_product})),
        b(heat_input(operands[1], {.low = -2, .high = 2, .label = "B", .is_factor = is_product})) {
    field.guide.hints.label = "C";
    field.guide.hints.low = -2;
    for (const Array* array : arrays) data.push_back(&storages.emplace_back(*array, Use::kBuffer));
  }

  [[nodiscard]] test::ViewRun draw(std::string_view look, Extent canvas, const Sources& sources = {}) const {
    return {ViewKind::kHeat, Use::kBuffer, arrays, look, canvas, sources};
  }

  Field field;
  std::array<Array, 2> operands;
  Array a;
  Array b;
  std::vector<const Array*> arrays{&field.guide, &a, &b, &field.values};
  std::list<Storage> storages;
  std::vector<const Storage*> data;
};

glm::ivec4 pixel_at(const Array& picture, glm::dvec2 position) {
  const glm::ivec2 whole(position);
  return picture.as<glm::u8vec4>()[(picture.size().y - 1 - whole.y) * picture.size().x + whole.x];
}

class HeatViewTest : public testing::Test {
  void SetUp() override { test::require_gl(); }
};

TEST_F(HeatViewTest, MatchesItsPainterAtAnySizeRangeAndLook) {
  std::mt19937 random(1);
  std::uniform_real_distribution unit;
  const auto side = [&](double most) { return static_cast<int>(std::pow(most, unit(random))); };
  constexpr std::array<std::pair<double, double>, 4> kRanges{
      {{0.5, 2}, {1e-40, 1e20}, {1e-41, 1e-39}, {1e30, 3e38}}};
  for (unsigned round = 0; round < 24; ++round) {
    const Extent size = round % 3 == 0 ? Extent{side(1e5)} : Extent{side(500), side(500)};
    const Extent canvas{4 * side(50) - 3, 4 * side(50) - 3};
    std::string look = fmt::format("zoom={} contrast={}", round % 2 == 0 ? 1 : side(64), side(4));
    look += fmt::format(" pan_x={0} pan_y={0}", unit(random));
    look += fmt::format(" colour_scale={}", kColourScales.at(round / 8));
    const auto [least, most] = kRanges.at(round % 4);
    const Verdict verdict = Field(size, least, most, round).draw(look, canvas).verdict;
    EXPECT_TRUE(verdict.passed()) << round << ": " << look << ": " << verdict.describe();
  }
}

TEST_F(HeatViewTest, MatchesItsPainterWithInputs) {
  std::mt19937 random(1);
  std::uniform_real_distribution unit;
  const auto side = [&](double most) { return static_cast<int>(std::pow(most, unit(random))); };
  for (int round = 0; round < 16; ++round) {
    const int n = side(300);
    const Extent canvas{4 * side(60) - 3, 4 * side(60) - 3};
    const std::string look = fmt::format("zoom={} pan_x={} error_pane={}", round < 8 ? 1 : side(64),
                                         unit(random), kShownOrHidden.at(round / 2 % 2));
    const Verdict verdict = WithInputs(round % 2 == 0 ? Extent{n, n} : Extent{n * n + 7}, round % 2 == 0)
                                .draw(look, canvas)
                                .verdict;
    EXPECT_TRUE(verdict.passed()) << round << ": " << look << ": " << verdict.describe();
  }
}

TEST_F(HeatViewTest, HiddenInputsLeaveThePictureOfTheValuesAlone) {
  const WithInputs scene({30, 30}, true);
  const Array alone = scene.field.draw("").picture;
  EXPECT_TRUE(check_identical(scene.draw("inputs=hidden", kHeatCanvas).picture, alone).passed());
  EXPECT_FALSE(check_identical(scene.draw("", kHeatCanvas).picture, alone).passed());
}

TEST_F(HeatViewTest, TheProbeNamesTheElementWhoseColourIsUnderTheCursor) {
  constexpr Extent kCanvas{400, 300};
  std::mt19937 random(1);
  // The longest vector is more than an input's copy holds.
  for (const Extent size : {Extent{37, 37}, Extent{1000}, Extent{900'001}}) {
    const WithInputs scene(size, size.y > 1);
    Settings look(type().parameters);
    look.apply("colours=grey zoom=3 pan_x=0.7 error_pane=hidden");
    const Array picture = scene.draw(join(look.changes(), " "), kCanvas).picture;
    for (const Pane& pane : panes_of(scene.data, look, kCanvas)) {
      int agreed = 0;
      for (int trial = 0; trial < 50; ++trial) {
        const glm::dvec2 position =
            glm::floor(pane.frame.at(glm::dvec2(random() % 100, random() % 100) / 100.0)) + 0.5;
        const bool is_values = pane.array == 3;
        const Probe found = probe(position, scene.data, look, kCanvas);
        const auto element =
            std::ranges::find(found.elements, is_values ? 3 : 3 + pane.array, &Element::array);
        ASSERT_NE(element, found.elements.end());
        const Array& array = is_values ? scene.field.values : scene.operands.at(pane.array - 1);
        const double level = 255 * (array.number(array.layout().offset(element->index)) + 2) / 4;
        agreed += std::abs(pixel_at(picture, position).r - level) <= 2 ? 1 : 0;
      }
      // A pixel whose centre lies on an edge may show either element.
      EXPECT_GE(agreed, 45) << size.x << ", array " << pane.array;
    }
    EXPECT_TRUE(probe({1, 1}, scene.data, look, kCanvas).elements.empty());
  }
}

TEST_F(HeatViewTest, AnEntryOfAProductLiesWhereItsRowAndColumnCross) {
  const WithInputs scene({8, 8}, true);
  Settings look(type().parameters);
  look.apply("error_pane=hidden");
  const std::vector<Pane> panes = panes_of(scene.data, look, kHeatCanvas);
  const Probe found = probe(panes[0].frame.at({5.5 / 8, 1 - 2.5 / 8}), scene.data, look, kHeatCanvas);
  EXPECT_EQ(found.heading, "Row 2 of A times column 5 of B");
  EXPECT_EQ(found.elements.at(0).name, "C[2, 5]");
  const Outline& entry = found.outlines.at(0);
  const Outline& row = found.outlines.at(1);
  const Outline& column = found.outlines.at(2);
  EXPECT_EQ(row.low, glm::dvec2(panes[1].frame.low.x, entry.low.y));
  EXPECT_EQ(row.size.x, panes[1].frame.size.x);
  EXPECT_EQ(column.low, glm::dvec2(entry.low.x, panes[2].frame.low.y));
  EXPECT_EQ(column.size.y, panes[2].frame.size.y);
  EXPECT_NE(idle_probe(0, scene.data, look, kHeatCanvas).heading,
            idle_probe(2, scene.data, look, kHeatCanvas).heading);
}

TEST_F(HeatViewTest, RoundingErrorsOfAnySizeAreNeverRed) {
  const Field field({40, 30}, 1, 2);
  const Array picture = field.draw("").picture;
  const Rectangle frame =
      panes_of(std::array{&field.guide, &field.values}, Settings(type().parameters), kHeatCanvas)
          .back()
          .frame;
  for (int place = 0; place < 40 * 30; ++place) {
    const Index at = index_at(place, {40, 30});
    const glm::ivec4 pixel = pixel_at(picture, frame.at({(at.x + 0.5) / 40, (at.y + 0.5) / 30}));
    ASSERT_LT(pixel.r, 1.5 * pixel.g + 8) << place;
  }
}

TEST_F(HeatViewTest, PlantedFaultsFailTheCheck) {
  const Field field({40, 30}, 1e-40, 1e20);
  for (const auto& [file, right, wrong] :
       {std::tuple{"glsl/heat/map.frag", " - rescaled(exact.y, power)", ""},
        {"glsl/heat/map.frag", "- first_value)", "- first_value + 1)"},
        {"glsl/heat/tone.glsl", "max(exponent_of(bits), 1)", "1"},
        {"glsl/heat/bar.frag", "- left", ""}}) {
    const TemporaryFolder folder;
    test::plant_fault(folder.path(), file, right, wrong);
    EXPECT_FALSE(field.draw("", kHeatCanvas, Sources(folder.path())).verdict.passed()) << right;
  }
}

TEST_F(HeatViewTest, ShowsWhatIsNotANumberInMagenta) {
  for (const float value : {NAN, -INFINITY}) {
    Field field({1}, 1, 2);
    field.values.as<float>()[0] = value;
    const test::ViewRun run = field.draw("");
    EXPECT_TRUE(run.verdict.passed());
    EXPECT_EQ(pixel_at(run.picture, {80, 60}), glm::ivec4(255, 0, 255, 255));
  }
}

TEST_F(HeatViewTest, DrawsAllOfAnArrayBeyondTheLimitOfBufferTextures) {
  for (const Extent size : {Extent{5003}, Extent{150, 131}}) {
    const Field field(size, 1, 2);
    const Array whole = field.draw("").picture;
    const Uploaded scene(field);
    for (const int has_ranges : {0, GLAD_GL_VERSION_4_3}) {
      GLAD_GL_VERSION_4_3 = has_ranges;
      create({}, 700)->draw(scene.data, scene.look, {kHeatCanvas});
      EXPECT_TRUE(check_identical(scene.framebuffer.read(), whole).passed()) << has_ranges;
    }
  }
}

TEST_F(HeatViewTest, MarksAnErrorWhereItsElementIsDrawn) {
  for (const auto& [size, wrong] :
       {std::pair{Extent{1200}, Index{22 * 40 + 10}}, {Extent{40, 30}, Index{10, 22}}}) {
    const Uploaded scene(Field(size, 1, 2));
    ErrorMap errors(size);
    errors.mark(size, wrong, INFINITY);
    const auto view = type().create({});
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    const Blending blending;
    view->draw_errors(scene.data, {errors.colours(), Use::kTexture2d}, scene.look, {kHeatCanvas});
    const Rectangle frame = panes_of(scene.data, scene.look, kHeatCanvas).front().frame;
    const Array picture = scene.framebuffer.read();
    EXPECT_GT(pixel_at(picture, frame.at({10.5 / 40, 7.5 / 30})).r, 240);
    EXPECT_EQ(pixel_at(picture, frame.at({30.5 / 40, 7.5 / 30})).r, 0);
  }
}

TEST_F(HeatViewTest, KeepsTheElementUnderTheCursorThroughZoomAndDrag) {
  Uploaded scene(Field({40, 30}, 1, 2));
  const auto element_at = [&](glm::dvec2 position) {
    const Pane pane = panes_of(scene.data, scene.look, kHeatCanvas).back();
    return (position - pane.corner) / pane.pixels_per_element;
  };
  const glm::dvec2 held = element_at({130, 70});
  const auto view = type().create({});
  view->react({kHeatCanvas, {130, 70}, {0, 0}, 8}, scene.data, scene.look);
  view->react({kHeatCanvas, {110, 60}, {-20, -10}}, scene.data, scene.look);
  EXPECT_GT(scene.look[picture_view::kZoom], 5);
  EXPECT_LT(glm::distance(element_at({110, 60}), held), 0.2);
}

TEST_F(HeatViewTest, CaptionsNameThePanesAndNumberTheBars) {
  const Uploaded scene(Field({4, 3}, 1e-40, 1e20));
  std::vector<std::string> texts;
  for (const Caption& caption : type().captions("product", scene.data, scene.look, kHeatCanvas))
    texts.push_back(caption.text);
  EXPECT_EQ(texts, (std::vector<std::string>{"Product, by magnitude", "Relative error", "1e-40", "1e+20",
                                             "1e-10", "1e-09", "1e-05", "1e-07"}));
}

TEST_F(HeatViewTest, OffersTheErrorPaneOnlyWhereThereIsOne) {
  for (const int rows : {1, 3}) {
    const Uploaded scene(Field({4, rows}, 1, 2));
    const auto is_pane = [](const Parameter& one) { return name_of(one) == kErrorPane.name; };
    EXPECT_EQ(std::ranges::any_of(type().controls(&scene.guide, scene.look), is_pane), rows > 1);
  }
}

}  // namespace
}  // namespace clscope::heat_view
