#include <QAbstractItemModelTester>

#include "gui/driver.hpp"
#include "gui/programs/outline_list.hpp"
#include "support/made_up.hpp"

namespace tilescope::test {

TEST_CASE("The program tree folds and is searched and has details for each type") {
  Driver gui(corpus("firehose-qr"), ViewId::Programs);
  auto* list = gui.find<OutlineList>("outline");
  const QAbstractItemModelTester tester(&list->lines(),
                                        QAbstractItemModelTester::FailureReportingMode::Fatal);
  CHECK(list->lines().rowCount() == 111);
  gui.click(list->viewport(), list->arrow_rect(10).center());
  CHECK(list->lines().rowCount() == 11);
  gui.press(Qt::Key_Right);
  CHECK(list->lines().rowCount() == 111);
  gui.press(Qt::Key_Left);

  gui.type(gui.find<QLineEdit>("search"), "householder");
  CHECK(gui.find<QLabel>("match-count")->text() == "1 of 2");
  CHECK(gui.selection().program == ProgramId{42});
  gui.press(Qt::Key_Return);
  CHECK(gui.selection().program == ProgramId{61});
  gui.click("previous");
  gui.open_tab("program-tabs", "Vertices");
  CHECK(gui.cell("program-vertices", 0, 0) == "poplin::experimental::Householder");
  gui.open_tab("program-tabs", "Debug");
  CHECK(gui.find<DataPane>("program-debug")->has_content());

  gui.type(gui.find<QLineEdit>("search"), "StreamCopyMid");
  gui.open_tab("program-tabs", "Streams");
  CHECK(gui.cell("program-streams", 0, 0) == "_sync_id");
  gui.click("layout");
  CHECK(gui.find<QSplitter>("programs-split")->orientation() == Qt::Vertical);
  gui.click("layout");
}

TEST_CASE("A call leads to its function and Back returns") {
  const Scratch scratch;
  sample::write_sample(small_sample(), scratch.path());
  Driver gui(scratch.path(), ViewId::Programs);
  gui.type(gui.find<QLineEdit>("search"), "call");
  const std::optional<ProgramId> call = gui.selection().program;
  const auto* list = gui.find<OutlineList>("outline");
  gui.double_click(list->viewport(), list->visualRect(list->currentIndex()).center());
  CHECK(gui.selection().program->value ==
        query_one(scratch.path(), "SELECT program FROM function_programs WHERE id = 0"));
  CHECK(list->currentIndex().data() == "Sequence random/ipu0");
  gui.click("back");
  CHECK(gui.selection().program == call);
}

TEST_CASE("The last of a million steps is found and carried to Liveness") {
  const Scratch scratch;
  write_long_program(scratch.path(), 1'000'000);
  Driver gui(scratch.path(), ViewId::Programs);
  const auto* list = gui.find<OutlineList>("outline");
  gui.type(gui.find<QLineEdit>("search"), "p 1000000");
  CHECK(list->currentIndex().data() == "WriteUndef step 1000000");
  CHECK(list->viewport()->rect().contains(list->visualRect(list->currentIndex()).center()));
  gui.open_view(ViewId::Liveness);
  CHECK(gui.selection().steps.at(0).value ==
        query_one(scratch.path(), "SELECT max(id) FROM depth_first_steps"));
}

}  // namespace tilescope::test
