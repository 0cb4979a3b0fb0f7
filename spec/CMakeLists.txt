add_library(mondex_spec STATIC table_builder.cpp)
target_link_libraries(mondex_spec PUBLIC mondex_purse Boost::headers)
