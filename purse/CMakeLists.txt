add_library(mondex_purse INTERFACE)
target_compile_features(mondex_purse INTERFACE cxx_std_20)
target_include_directories(mondex_purse INTERFACE ${PROJECT_SOURCE_DIR})
