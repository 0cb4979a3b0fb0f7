// The man page and bash's completion, made from the commands' definitions.
#pragma once

#include <string>

namespace CLI {
class App;
}

namespace mondex::cli {

std::string man_page(const CLI::App& app);
std::string bash_completion(const CLI::App& app);

}  // namespace mondex::cli
