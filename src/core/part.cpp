#include "tilescope/core/part.hpp"

namespace tilescope {

std::string Absence::message() const {
  return (file.empty() ? "" : file + ": ") + cause + "." + (remedy.empty() ? "" : " " + remedy);
}

Unavailable::Unavailable(Absence absence)
    : std::runtime_error(absence.message()),
      absence_(std::make_shared<const Absence>(std::move(absence))) {}

void throw_unreadable(std::string file, std::string cause, std::string remedy) {
  throw Unavailable(
      {Absence::Kind::Unreadable, std::move(file), std::move(cause), std::move(remedy)});
}

void throw_not_captured(std::string file, std::string cause, std::string remedy) {
  throw Unavailable(
      {Absence::Kind::NotCaptured, std::move(file), std::move(cause), std::move(remedy)});
}

}  // namespace tilescope
