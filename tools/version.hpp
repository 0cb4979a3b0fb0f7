// Which Mondex this is.
#pragma once

namespace mondex {

const char* version();
/// It ends in "-modified" if the tree had changes, and is "unknown" for a tree
/// that did not come from git.
const char* commit();

}  // namespace mondex
