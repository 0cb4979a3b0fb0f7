// The files that a command reads and writes, any of which may be given as `-`.
#pragma once

#include <list>
#include <string>
#include <vector>

namespace mondex::cli {

class Streams {
 public:
  /// `file` is looked at only by `prepare`, after the flags have been read.
  void add_input(const char* flag, const std::string& file);
  /// One of several files that a flag has been given.
  void add_input_copy(const char* flag, const std::string& file) {
    add_input(flag, copies_.emplace_back(file));
  }
  void add_output(const char* flag, const std::string& file);
  /// A card, a database or a program, which cannot be `-`.
  void add_path(const std::string& file) { paths_.push_back(&file); }
  void set_query_folder(const std::string& folder) { queries_ = &folder; }
  void set_variant(const std::string& name) { variant_ = &name; }

  /// Throws BadInput if two things would share a standard stream, or if an
  /// output cannot or must not be written, so that the user learns it before a
  /// long search. If an output is `-`, all other printing goes to standard
  /// error from now.
  void prepare(bool json) const;

 private:
  struct Use {
    const char* flag;
    const std::string* file;
  };

  static std::vector<std::string> flags_given_a_dash(
      const std::vector<Use>& uses);

  [[nodiscard]] bool has_variant_file() const;
  void protect_inputs() const;
  void check_outputs() const;

  const std::string* variant_ = nullptr;
  const std::string* queries_ = nullptr;
  std::vector<const std::string*> paths_;
  std::list<std::string> copies_;
  std::vector<Use> inputs_;
  std::vector<Use> outputs_;
};

}  // namespace mondex::cli
