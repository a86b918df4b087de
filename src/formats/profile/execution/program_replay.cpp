#include "formats/profile/execution/program_replay.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace tilescope::formats::profile {
namespace {

/// A position in the pre-order walk of the tree.
using NodeIndex = std::uint32_t;
constexpr NodeIndex root = 0;

enum class Flow : std::uint8_t {
  /// One execution of a program. It has no children.
  Execution,
  Sequence,
  /// Runs one of its children.
  Branch,
  /// Runs its children in order, again and again.
  Loop
};

struct Node {
  ProgramId program;
  NodeIndex parent = root;
  /// One past its last descendant.
  NodeIndex end = 0;
  CallId call;
  Flow flow = Flow::Sequence;
};

Flow flow_of(std::string_view type) {
  if (type.starts_with("Repeat")) return Flow::Loop;
  if (type.starts_with("If") || type.ends_with("Switch")) return Flow::Branch;
  return Flow::Sequence;
}

/// The program tree with a copy of its function under each call, and without what never ran.
class ExpandedTree {
 public:
  ExpandedTree(const Programs& programs, std::span<const ProgramId> executed,
               std::vector<Trace::Call>& calls, const Progress& progress)
      : programs_(programs), calls_(calls), progress_(progress), ran_(programs.programs.size()) {
    for (const ProgramId id : executed) ran_[id.value] = true;
    // Each run chooses one control program.
    nodes_.push_back({.flow = Flow::Branch});
    for (const ProgramId id : programs.control_programs) expand(id, root, {}, 0);
    nodes_[root].end = size();
    list_executions();
  }

  const Node& operator[](NodeIndex index) const { return nodes_[index]; }

  /// Ascending.
  [[nodiscard]] std::span<const NodeIndex> executions_of(ProgramId id) const {
    const std::uint32_t first = first_executions_[id.value];
    return std::span(executions_).subspan(first, first_executions_[id.value + 1] - first);
  }

  [[nodiscard]] std::optional<std::int64_t> repeat_count(NodeIndex loop) const {
    const Program& program = programs_[nodes_[loop].program];
    if (program.kind != ProgramKind::Repeat || !program.kind_index) return std::nullopt;
    const auto found = programs_.repeat_counts.find(*program.kind_index);
    if (found == programs_.repeat_counts.end()) return std::nullopt;
    return found->second;
  }

 private:
  [[nodiscard]] NodeIndex size() const { return static_cast<NodeIndex>(nodes_.size()); }

  void list_executions() {
    first_executions_.resize(ran_.size() + 1);
    for (const Node& node : nodes_) {
      if (node.flow == Flow::Execution) ++first_executions_[node.program.value];
    }
    // These are the ends, until each program's part is filled from its back.
    std::partial_sum(first_executions_.begin(), first_executions_.end(), first_executions_.begin());
    executions_.resize(first_executions_.back());
    for (NodeIndex index = size(); index-- > 0;) {
      if (nodes_[index].flow == Flow::Execution)
        executions_[--first_executions_[nodes_[index].program.value]] = index;
    }
  }

  void expand(ProgramId id, NodeIndex parent, CallId call, int depth) {
    constexpr std::size_t most_visits = 20'000'000;
    constexpr int deepest = 2000;
    if (++visits_ > most_visits || depth > deepest) {
      throw std::length_error(
          "with its calls expanded, its program is past the limit of 20 million programs or 2,000 "
          "levels");
    }
    if (visits_ % 65'536 == 0) progress_.throw_if_cancelled();
    const Program& program = programs_[id];
    if (ran_[id.value]) nodes_.push_back({id, parent, size() + 1, call, Flow::Execution});
    if (program.child_count == 0 && !program.callee) return;
    const NodeIndex self = size();
    nodes_.push_back({id, parent, 0, call, flow_of(programs_.type(id))});
    if (program.callee) {
      calls_.push_back({id, call});
      expand(*program.callee, self, {static_cast<std::uint32_t>(calls_.size() - 1)}, depth + 1);
    }
    for (const ProgramId child : programs_.children(id)) expand(child, self, call, depth + 1);
    nodes_[self].end = size();
    if (size() == self + 1) nodes_.pop_back();
  }

  const Programs& programs_;
  std::vector<Trace::Call>& calls_;
  const Progress& progress_;
  std::vector<bool> ran_;
  std::vector<Node> nodes_;
  /// Program by program, and by ProgramId where its own start.
  std::vector<NodeIndex> executions_;
  std::vector<std::uint32_t> first_executions_;
  std::size_t visits_ = 0;
};

class Replay {
 public:
  explicit Replay(const ExpandedTree& tree) : tree_(tree) {}

  ReplayedProgram advance(ProgramId id) {
    const std::span<const NodeIndex> executions = tree_.executions_of(id);
    if (executions.empty()) return {};
    moves_.clear();
    find_moves(id);
    // A program with one place in the tree puts the replay back on its track.
    if (executions.size() == 1) lost_ = false;
    if (moves_.size() > 1) lost_ = true;
    if (moves_.empty()) moves_.push_back(skip_to_next(executions));
    take(moves_.front());
    const CallId call = tree_[position_].call;
    if (lost_ && call.value != 0) return {.undecided = true};
    return {call};
  }

 private:
  struct Move {
    NodeIndex to = root;
    /// The innermost node that holds both ends of the move.
    NodeIndex within = root;
    /// Whether that node is a loop that starts its next round.
    bool repeats = false;
  };

  /// Adds a move for each way in which `node` can begin with the program.
  void add_beginnings(NodeIndex node, ProgramId id, Move move) {
    // The first child follows its parent.
    while (tree_[node].flow == Flow::Sequence || tree_[node].flow == Flow::Loop) ++node;
    if (tree_[node].flow == Flow::Execution) {
      move.to = node;
      if (tree_[node].program == id) moves_.push_back(move);
      return;
    }
    for (NodeIndex child = node + 1; child < tree_[node].end; child = tree_[child].end)
      add_beginnings(child, id, move);
  }

  /// The moves to the program that pass over nothing that should have run.
  void find_moves(ProgramId id) {
    for (NodeIndex node = position_; node != root; node = tree_[node].parent) {
      const NodeIndex parent = tree_[node].parent;
      const bool has_next = tree_[node].end < tree_[parent].end;
      // A branch that is itself recorded comes just before the node that holds its children.
      const bool opens_next = has_next && tree_[node].flow == Flow::Execution &&
                              tree_[node].program == tree_[tree_[node].end].program;
      if (has_next && (tree_[parent].flow != Flow::Branch || opens_next)) {
        add_beginnings(tree_[node].end, id, {.within = parent});
        return;
      }
      if (tree_[parent].flow != Flow::Loop) continue;
      const std::optional<std::int64_t> count = tree_.repeat_count(parent);
      const bool must_repeat = count && rounds_done_[parent] + 1 < *count;
      if (must_repeat || !count) add_beginnings(parent, id, {.within = parent, .repeats = true});
      if (must_repeat) return;
    }
    add_beginnings(root, id, {});
  }

  /// For a run that left the tree's order, as at a branch that ran nothing.
  [[nodiscard]] Move skip_to_next(std::span<const NodeIndex> executions) const {
    const auto next = std::ranges::upper_bound(executions, position_);
    if (next == executions.end()) return {executions.front()};
    NodeIndex within = position_;
    while (tree_[within].end <= *next) within = tree_[within].parent;
    return {*next, within};
  }

  void take(const Move& move) {
    for (NodeIndex left = position_; left != move.within; left = tree_[left].parent) {
      if (tree_[left].flow == Flow::Loop) rounds_done_.erase(left);
    }
    if (move.repeats) ++rounds_done_[move.within];
    position_ = move.to;
  }

  const ExpandedTree& tree_;
  NodeIndex position_ = root;
  /// It had to choose between moves, and has not been shown since that it chose well.
  bool lost_ = false;
  /// Of the loops around the position.
  std::unordered_map<NodeIndex, std::int64_t> rounds_done_;
  std::vector<Move> moves_;
};

}  // namespace

std::vector<ReplayedProgram> replay_programs(const Programs& programs,
                                             std::span<const ProgramId> executed,
                                             std::vector<Trace::Call>& calls,
                                             const Progress& progress) {
  const ExpandedTree tree(programs, executed, calls, progress);
  Replay replay(tree);
  std::vector<ReplayedProgram> replayed;
  replayed.reserve(executed.size());
  for (const ProgramId id : executed) {
    if (replayed.size() % 4096 == 0)
      progress.report("Following calls", replayed.size(), executed.size());
    replayed.push_back(replay.advance(id));
  }
  return replayed;
}

}  // namespace tilescope::formats::profile
