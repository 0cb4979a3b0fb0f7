add_library(mondex_spec INTERFACE)
target_link_libraries(mondex_spec INTERFACE mondex_purse Boost::headers)
