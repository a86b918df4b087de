#include "formats/profile/relations/checker.hpp"

namespace tilescope::formats::profile {

void Tally::add(const RelationResult& later) const {
  const bool has_first_failure = result_->failures == 0 && later.failures > 0;
  if (has_first_failure || (result_->cases == 0 && !later.detail.empty()))
    result_->detail = later.detail;
  result_->cases += later.cases;
  result_->failures += later.failures;
}

void Tally::guard(const std::function<void()>& test) const {
  try {
    test();
  } catch (const Unavailable& error) {
    if (error.absence().kind == Absence::Kind::Unreadable) {
      expect(false, "{}", error.absence().cause);
    } else if (result_->cases == 0) {
      result_->detail = error.absence().cause;
    }
  }
}

Tally Checker::declare(std::string name, std::string statement, Reliance reliance) {
  results_.push_back({.name = std::move(name),
                      .statement = std::move(statement),
                      .relied_on = reliance == Reliance::ReliedOn});
  return Tally(results_.back());
}

void Checker::check(std::string name, std::string statement,
                    const std::function<void(const Tally&)>& test, Reliance reliance) {
  const Tally tally = declare(std::move(name), std::move(statement), reliance);
  tally.guard([&] { test(tally); });
}

std::vector<RelationResult> Checker::results() const {
  std::vector<RelationResult> results(results_.begin(), results_.end());
  for (RelationResult& result : results) {
    if (result.cases > 0) {
      result.status =
          result.failures > 0 ? RelationResult::Status::Fails : RelationResult::Status::Holds;
    } else if (result.detail.empty()) {
      result.detail = "the report has no case of it";
    }
  }
  return results;
}

}  // namespace tilescope::formats::profile
