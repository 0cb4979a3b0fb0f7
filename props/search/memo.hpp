// Remembers a word for each of many recent questions.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

namespace mondex::props {

/// Threads may share it. It may forget an answer, but never gives another
/// question's.
class Memo {
 public:
  struct Question {
    const void* about = nullptr;  ///< never null
    std::uint64_t word = 0;
  };

  explicit Memo(int bits) : bits_(bits), slots_(std::size_t{1} << bits) {}

  [[nodiscard]] std::optional<std::uint64_t> find(Question question) const {
    const Slot& slot = slots_[place_of(question)];
    const std::uint64_t version = slot.version;
    const bool is_it =
        slot.about == question.about && slot.word == question.word;
    const std::uint64_t answer = slot.answer;
    if (is_it && version % 2 == 0 && slot.version == version) return answer;
    return std::nullopt;
  }

  void keep(Question question, std::uint64_t answer) {
    Slot& slot = slots_[place_of(question)];
    std::uint64_t even = slot.version / 2 * 2;
    if (!slot.version.compare_exchange_strong(even, even + 1)) return;
    slot.about = question.about;
    slot.word = question.word;
    slot.answer = answer;
    slot.version = even + 2;
  }

 private:
  struct alignas(32) Slot {
    /// It is odd while a thread writes the slot.
    std::atomic<std::uint64_t> version;
    std::atomic<const void*> about;
    std::atomic<std::uint64_t> word;
    std::atomic<std::uint64_t> answer;
  };

  [[nodiscard]] std::size_t place_of(Question question) const {
    constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
    const std::uint64_t mixed =
        question.word * kOdd + reinterpret_cast<std::uintptr_t>(question.about);
    return (mixed ^ mixed >> 32U) * kOdd >> (64 - bits_);
  }

  int bits_;
  std::vector<Slot> slots_;
};

}  // namespace mondex::props
